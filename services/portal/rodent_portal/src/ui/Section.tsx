import { Group, Paper, Stack, Text, Title } from "@mantine/core";
import { type ReactNode, useId } from "react";

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A titled card, which screen readers list as a region of the page. */
export function Section({ title, description, actions, children }: SectionProps) {
  const id = useId();
  return (
    <Paper component="section" aria-labelledby={id} p="lg">
      <Stack>
        <Group justify="space-between">
          <Stack gap={2} flex="1 1 280px" miw={0}>
            <Title id={id} order={2}>
              {title}
            </Title>
            <Text c="dimmed" size="sm" style={{ overflowWrap: "anywhere" }}>
              {description}
            </Text>
          </Stack>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
        {children}
      </Stack>
    </Paper>
  );
}
