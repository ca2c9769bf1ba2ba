import { Group, Kbd, SimpleGrid, Stack, Text, Title } from "@mantine/core";

/** Under each title, rows of an action and then its keys. */
export function KeyList({ sections }: { sections: Record<string, string[][]> }) {
  return (
    <SimpleGrid cols={2} spacing="xl" verticalSpacing="md">
      {Object.entries(sections).map(([title, rows]) => (
        <Stack key={title} gap={4}>
          <Title order={3}>{title}</Title>
          {rows.map(([action, ...keys]) => (
            <Group key={action} gap={4} wrap="nowrap">
              <Text size="sm" flex={1}>
                {action}
              </Text>
              {keys.map((key) => (
                <Kbd key={key} size="xs">
                  {key}
                </Kbd>
              ))}
            </Group>
          ))}
        </Stack>
      ))}
    </SimpleGrid>
  );
}
