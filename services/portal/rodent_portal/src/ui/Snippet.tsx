import { Code, Group, Stack, Text } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { Check, Copy } from "lucide-react";
import { IconButton } from "./guarded";

/** Text to take elsewhere, such as code or a secret. */
export function Snippet({ label, text }: { label: string; text: string }) {
  const { copy, copied, error } = useClipboard();
  return (
    <Stack gap={2} role="group" aria-label={label}>
      <Group justify="space-between">
        <Text size="sm" fw={500}>
          {label}
        </Text>
        <IconButton label={copied ? "Copied" : "Copy"} onClick={() => copy(text)}>
          {copied ? <Check /> : <Copy />}
        </IconButton>
      </Group>
      <Code block style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
        {text}
      </Code>
      {error && (
        <Text size="xs" c="dimmed" role="alert">
          The browser would not copy it. Select the text, and copy it yourself.
        </Text>
      )}
    </Stack>
  );
}
