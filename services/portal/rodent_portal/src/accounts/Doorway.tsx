import { Anchor, Container, Paper, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { usePageTitle } from "@/ui/Page";

interface DoorwayProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

/** The frame of the pages that come before signing in. */
export function Doorway({ title, description, footer, children }: DoorwayProps) {
  usePageTitle(title);
  return (
    <Container size={440} pt="10vh" pb="xl">
      <Paper p="xl">
        <Stack>
          <Stack gap={4}>
            <Title order={1}>{title}</Title>
            <Text c="dimmed" size="sm" aria-live="polite" style={{ overflowWrap: "anywhere" }}>
              {description}
            </Text>
          </Stack>
          {children}
        </Stack>
      </Paper>
      <Text c="dimmed" size="sm" ta="center" mt="md">
        {footer}
      </Text>
    </Container>
  );
}

export function TextLink({ to, children }: { to: string; children: ReactNode }) {
  return (
    <Anchor component={Link} to={to} size="sm" underline="always">
      {children}
    </Anchor>
  );
}
