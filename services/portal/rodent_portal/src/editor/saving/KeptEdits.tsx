import { Button, Group, Text } from "@mantine/core";
import { ArchiveRestore } from "lucide-react";
import { useState } from "react";
import { FormDialog } from "@/ui/dialogs";
import { formatTime } from "@/ui/format";
import type { Kept } from "./keeping";

interface KeptEditsProps {
  others: Kept[];
  onRestore: (kept: Kept) => void;
  onDiscard: (kept: Kept) => Promise<unknown>;
}

/** Offers the newest of the edits that other tabs have not saved. */
export function KeptEdits({ others: [newest, ...older], onRestore, onDiscard }: KeptEditsProps) {
  const [isAsking, setAsking] = useState(false);
  if (!newest) return null;
  const when = formatTime(newest.editedAt);
  return (
    <Group
      component="aside"
      aria-label="Unsaved edits"
      px="md"
      py={6}
      gap="xs"
      bg="var(--mantine-color-yellow-light)"
    >
      <ArchiveRestore />
      <Text size="sm" flex="1 1 240px">
        Another tab, open or closed, has unsaved edits of version {newest.saved.version} from {when}
        .{older.length > 0 && ` There are ${older.length + 1} such tabs.`}
      </Text>
      <Button size="compact-sm" onClick={() => onRestore(newest)}>
        Continue them here
      </Button>
      <Button size="compact-sm" variant="default" onClick={() => setAsking(true)}>
        Discard
      </Button>
      {isAsking && (
        <FormDialog
          title="Discard these edits?"
          action="Discard the edits"
          danger
          onSubmit={() => onDiscard(newest)}
          onClose={() => setAsking(false)}
        >
          <Text size="sm">The edits from {when} will be gone, unless their tab is still open.</Text>
        </FormDialog>
      )}
    </Group>
  );
}
