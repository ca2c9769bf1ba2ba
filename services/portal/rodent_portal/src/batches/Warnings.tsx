import { Alert, List } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import type { Api } from "@/api/types";
import { counted } from "@/ui/format";

const MOST_SHOWN = 8;

export function Warnings({
  of,
  warnings,
}: {
  of: string;
  warnings: Pick<Api["Diagnostic"], "message">[];
}) {
  const messages = [...new Set(warnings.map(({ message }) => message))];
  if (messages.length === 0) return null;
  return (
    <Alert
      color="yellow"
      icon={<TriangleAlert />}
      title={`${of} has ${counted(messages.length, "warning")}`}
    >
      <List size="sm">
        {messages.slice(0, MOST_SHOWN).map((message) => (
          <List.Item key={message}>{message}</List.Item>
        ))}
        {messages.length > MOST_SHOWN && (
          <List.Item>And {messages.length - MOST_SHOWN} more.</List.Item>
        )}
      </List>
    </Alert>
  );
}
