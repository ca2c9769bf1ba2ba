import { Anchor, Badge, Box, Group, Text, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { formatTime, inWords } from "@/ui/format";

export function RoleBadge({ of }: { of: Pick<Api["Project"], "role"> }) {
  return (
    <Badge color={of.role === "lead" ? undefined : "gray"} miw="max-content">
      {inWords(of.role)}
    </Badge>
  );
}

export function TabHeading({ action, children }: { action?: ReactNode; children: ReactNode }) {
  return (
    <Group justify="space-between" mih={36}>
      <Text c="dimmed" size="sm" flex="1 1 280px">
        {children}
      </Text>
      {action}
    </Group>
  );
}

export function Detail({ children }: { children: ReactNode }) {
  return (
    <Text c="dimmed" size="xs">
      {children}
    </Text>
  );
}

export function RowLink({ to, children }: { to: string; children: ReactNode }) {
  return (
    <Anchor component={Link} to={to} size="sm" fw={500}>
      {children}
    </Anchor>
  );
}

export function RowActions({ children }: { children: ReactNode }) {
  return (
    <Group gap={4} justify="flex-end" wrap="nowrap">
      {children}
    </Group>
  );
}

export function When({ time }: { time: string }) {
  return (
    <time dateTime={time} style={{ whiteSpace: "nowrap" }}>
      {formatTime(time)}
    </time>
  );
}

/** Only an unusually long address is broken across lines. */
export function authorOf({ author }: { author: string | null }) {
  return (
    <Box component="span" display="block" w="max-content" maw={240}>
      {author ?? "A deleted account"}
    </Box>
  );
}

interface NameDialogProps {
  title: string;
  action: string;
  suggested: string;
  onSubmit: (name: string) => Promise<unknown>;
  onClose: () => void;
}

export function NameDialog({ suggested, onSubmit, ...dialog }: NameDialogProps) {
  const [name, setName] = useState(suggested);
  return (
    <FormDialog {...dialog} onSubmit={() => onSubmit(name)}>
      <NameInput value={name} onChange={setName} />
    </FormDialog>
  );
}

interface NameInputProps {
  value: string;
  onChange: (name: string) => void;
  /** What it will be called if this is left empty. Without one, a name is required. */
  fallback?: string;
}

export function NameInput({ value, onChange, fallback }: NameInputProps) {
  return (
    <TextInput
      label="Name"
      required={!fallback}
      withAsterisk={false}
      placeholder={fallback}
      autoComplete="off"
      data-autofocus
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
