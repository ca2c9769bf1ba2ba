import { Alert, Button, Center, Loader, Paper, Stack, Text, ThemeIcon } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { messageOf } from "./notify";

export function Waiting() {
  return (
    <Center p="xl" role="status" aria-label="Loading">
      <Loader size="sm" />
    </Center>
  );
}

/** An error in the server's own words. It shows nothing while there is none. */
export function Failure({ error, retry }: { error: unknown; retry?: () => void }) {
  if (!error) return null;
  return (
    <Alert color="red" icon={<CircleAlert />}>
      {messageOf(error)}
      {retry && (
        <Button display="block" mt="xs" size="xs" variant="default" onClick={() => retry()}>
          Try again
        </Button>
      )}
    </Alert>
  );
}

interface EmptyProps {
  icon: ReactNode;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon, title, action, children }: EmptyProps) {
  return (
    <Paper p="xl">
      <Stack align="center" gap="xs" py="lg" ta="center">
        <ThemeIcon variant="light" size="xl" radius="xl">
          {icon}
        </ThemeIcon>
        <Text fw={600}>{title}</Text>
        <Text c="dimmed" size="sm" maw={440}>
          {children}
        </Text>
        {action}
      </Stack>
    </Paper>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Data that has come stays shown when a later fetch fails, so that no form loses its content. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} retry={query.refetch} /> : <Waiting />;
}
