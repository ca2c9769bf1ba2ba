import { Progress, Stack, Text } from "@mantine/core";
import type { Api } from "@/api/types";
import { formatSeconds } from "@/ui/clock";
import { formatNumber } from "@/ui/format";
import { coverageInWords, framesInWords, percent } from "./facts";
import classes from "./Import.module.css";

const COLOURS = { detected: "lab", bridged: "yellow.5", missing: "gray.5" };

export function Coverage({ aligned }: { aligned: Api["AlignedTrack"] }) {
  const { record, duration_s, distance_cm, off_floor } = aligned;
  const facts = [
    formatSeconds(duration_s),
    framesInWords(record),
    `${formatNumber(distance_cm, 0)} cm travelled`,
    `longest gap ${formatSeconds(record.coverage.longest_gap_s)}`,
    `${percent(off_floor)} off the floor`,
  ];
  return (
    <Stack className={classes.coverage} gap={6} px="md" py="sm" role="group" aria-label="Coverage">
      <Text size="sm" fw={600}>
        {coverageInWords(record.coverage)}
      </Text>
      <Progress.Root size="sm" aria-hidden>
        {Object.entries(COLOURS).map(([share, colour]) => (
          <Progress.Section
            key={share}
            withAria={false}
            color={colour}
            value={100 * record.coverage[share as keyof typeof COLOURS]}
          />
        ))}
      </Progress.Root>
      <Text size="xs" c="dimmed">
        {facts.join(" · ")}
      </Text>
    </Stack>
  );
}
