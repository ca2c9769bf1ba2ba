import { Box, Group, Text } from "@mantine/core";
import type { Document } from "@/api/types";
import { formatSeconds } from "@/ui/clock";
import { counted } from "@/ui/format";
import { eventColour, eventInWords } from "@/workspace/events";
import { useLive } from "./context";
import { Titled } from "./Switches";

const MOST_SHOWN = 30;

/** Newest first. */
export function EventsSoFar({ document }: { document: Document }) {
  const events = useLive(({ events }) => events);
  const earlier = Math.max(events.length - MOST_SHOWN, 0);
  const shown = events.slice(earlier).map((event, index) => ({ event, number: earlier + index }));
  return (
    <Titled title="Events">
      {events.length === 0 && (
        <Text size="sm" c="dimmed">
          Nothing has been switched yet.
        </Text>
      )}
      {shown.toReversed().map(({ event, number }) => (
        <Group key={number} gap={8} wrap="nowrap" align="stretch" fz={13}>
          <Box w={3} flex="none" bdrs={2} bg={eventColour(document, event)} />
          <Text inherit flex={1} style={{ overflowWrap: "anywhere" }}>
            {eventInWords(document, event)}
          </Text>
          <Text inherit c="dimmed">
            {formatSeconds(event.time)}
          </Text>
        </Group>
      ))}
      {earlier > 0 && (
        <Text size="xs" c="dimmed">
          A saved run also lists the {counted(earlier, "earlier event")}.
        </Text>
      )}
    </Titled>
  );
}
