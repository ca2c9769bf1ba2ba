import { Group, Progress, SimpleGrid, Stack, Text } from "@mantine/core";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { formatNumber, inWords } from "@/ui/format";
import { Loaded } from "@/ui/states";
import { inProject } from "../context";

const LABELS: Record<string, string> = {
  active_batches: "Unfinished batches, studies and fits",
  active_runs: "Unfinished single runs",
  active_live_runs: "Live runs",
  storage_bytes: "Storage",
};

const bytes = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 3 });

function formatBytes(count: number): string {
  if (count >= 1e9) return `${bytes.format(count / 1e9)} GB`;
  return count >= 1e6 ? `${bytes.format(count / 1e6)} MB` : `${bytes.format(count / 1e3)} kB`;
}

export function Quotas({ project }: { project: Api["Project"] }) {
  const query = api.useQuery("get", "/api/v1/projects/{project_id}/quotas", inProject(project));
  return (
    <Loaded query={query}>
      {(quotas) => (
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xl" verticalSpacing="md">
          {Object.entries(quotas).map(([name, quota]) => (
            <Meter key={name} name={name} {...quota} />
          ))}
        </SimpleGrid>
      )}
    </Loaded>
  );
}

function Meter({ name, used, limit }: Api["Quota"] & { name: string }) {
  const label = LABELS[name] ?? inWords(name);
  const format = name === "storage_bytes" ? formatBytes : formatNumber;
  const percent = used >= limit ? 100 : (100 * used) / limit;
  return (
    <Stack gap={4}>
      <Group justify="space-between" gap="xs">
        <Text size="sm">{label}</Text>
        <Text size="sm" c="dimmed">
          {format(used)} of {format(limit)}
        </Text>
      </Group>
      <Progress
        size="sm"
        aria-label={label}
        value={percent}
        color={percent >= 90 ? "red" : undefined}
      />
    </Stack>
  );
}
