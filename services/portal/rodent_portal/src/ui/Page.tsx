import { Anchor, Breadcrumbs, Container, Group, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Link } from "react-router";

export interface Crumb {
  label: string;
  to: string;
}

interface PageProps {
  title: string;
  description?: ReactNode;
  /** The pages above this one. */
  trail?: Crumb[];
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, description, trail, actions, children }: PageProps) {
  usePageTitle(title);
  return (
    <Container size="lg" py="lg">
      <Stack>
        <Group justify="space-between" align="flex-end">
          <Stack gap={4} miw={0} flex="1 1 280px">
            {trail && <Trail crumbs={trail} />}
            <Title order={1} style={{ overflowWrap: "anywhere" }}>
              {title}
            </Title>
            {description && (
              <Text component="div" c="dimmed" size="sm">
                {description}
              </Text>
            )}
          </Stack>
          <Group gap="xs">{actions}</Group>
        </Group>
        {children}
      </Stack>
    </Container>
  );
}

export function Trail({ crumbs }: { crumbs: Crumb[] }) {
  return (
    <nav aria-label="Where you are">
      <Breadcrumbs separatorMargin={6}>
        {crumbs.map(({ label, to }) => (
          <Anchor key={to} component={Link} to={to} size="xs" c="dimmed" truncate maw={240}>
            {label}
          </Anchor>
        ))}
      </Breadcrumbs>
    </nav>
  );
}

export function usePageTitle(title: string): void {
  useDocumentTitle(`${title} - Rodent Lab`);
}
