import { Stack, Text } from "@mantine/core";
import type { Api } from "@/api/types";

/** What one read-out of a batch means, in each variant if they differ. */
export function BatchDefinitions({ meanings }: { meanings: Api["BatchReadout"][] }) {
  return (
    <Stack gap={2} role="note" aria-label="Definition">
      {meanings.map(({ definition, variants }) => (
        <Text key={variants.join()} size="sm" style={{ overflowWrap: "anywhere" }}>
          {meanings.length > 1 && <b>{variants.join(", ")}: </b>}
          {definition}
        </Text>
      ))}
    </Stack>
  );
}
