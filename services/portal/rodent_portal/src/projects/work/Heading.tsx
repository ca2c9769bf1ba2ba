import { Group, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

export function Heading({
  title,
  about,
  children,
}: {
  title: string;
  about: string;
  children?: ReactNode;
}) {
  return (
    <Group justify="space-between">
      <div>
        <Title order={2}>{title}</Title>
        <Text c="dimmed" size="sm">
          {about}
        </Text>
      </div>
      {children}
    </Group>
  );
}
