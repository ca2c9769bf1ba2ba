import { Box, Group, SimpleGrid, Stack, Text, useComputedColorScheme } from "@mantine/core";
import { type ReactNode, useCallback } from "react";
import { formatNumber } from "@/ui/format";
import { Section } from "@/ui/Section";
import { HEAT_RAMPS, paintHeat, paintPath, TIME_RAMP } from "./paint";
import { RunMap } from "./RunMap";
import { Letter, type Shown } from "./shown";

const ofRun = (what: string, { letter }: Shown) =>
  `${what} of ${letter ? `run ${letter}` : "the run"}`;

export function Paths({ runs }: { runs: Shown[] }) {
  const longest = Math.max(...runs.map(({ recording }) => recording.measures.duration_s ?? 0));
  return (
    <Section
      title="Path"
      description="From the ring to the rat. A door that was ever open is drawn open, and sources are where they began."
    >
      <SideBySide runs={runs}>{(shown) => <Path shown={shown} longest={longest} />}</SideBySide>
      <Legend title="Time since the start" ramp={TIME_RAMP} middle={longest / 2} most={longest} />
    </Section>
  );
}

function Path({ shown, longest }: { shown: Shown; longest: number }) {
  const { recording } = shown;
  const paint = useCallback(() => {
    const { arena, simulation } = recording.document;
    return paintPath(recording.rows, arena, longest / simulation.dt);
  }, [recording, longest]);
  return <RunMap label={ofRun("Path", shown)} recording={recording} paint={paint} />;
}

export function HeatMaps({ runs }: { runs: Shown[] }) {
  const ramp = HEAT_RAMPS[useComputedColorScheme("light", { getInitialValueInEffect: false })];
  const grids = runs.map(({ recording }) => recording.occupancy);
  const most = Math.max(...grids.flatMap(({ seconds }) => seconds.flat()));
  const sides = [...new Set(grids.map(({ cell_cm }) => `${formatNumber(cell_cm)} cm`))].join(
    " and ",
  );
  return (
    <Section
      title="Heat map"
      description={`The time spent in each cell, about ${sides} across. The scale is a square root, so that brief visits show.`}
    >
      <SideBySide runs={runs}>
        {(shown) => <Heat shown={shown} most={most} ramp={ramp} />}
      </SideBySide>
      <Legend title="Time in a cell" ramp={ramp} middle={most / 4} most={most} />
    </Section>
  );
}

function Heat({ shown, most, ramp }: { shown: Shown; most: number; ramp: string[] }) {
  const { recording } = shown;
  const paint = useCallback(
    () => paintHeat(recording.occupancy.seconds, most, ramp),
    [recording, most, ramp],
  );
  return <RunMap label={ofRun("Heat map", shown)} recording={recording} paint={paint} cells />;
}

function SideBySide({ runs, children }: { runs: Shown[]; children: (shown: Shown) => ReactNode }) {
  return (
    <SimpleGrid cols={runs.length}>
      {runs.map((shown) => (
        <Box key={shown.letter ?? shown.run.id} ta="center">
          <Letter letter={shown.letter} />
          {children(shown)}
        </Box>
      ))}
    </SimpleGrid>
  );
}

interface LegendProps {
  title: string;
  ramp: string[];
  /** In seconds. */
  middle: number;
  most: number;
}

function Legend({ title, ramp, middle, most }: LegendProps) {
  const mark = (seconds: number, align: "left" | "center" | "right") => (
    <Text size="xs" c="dimmed" ta={align}>
      {formatNumber(seconds)} s
    </Text>
  );
  return (
    <Stack gap={3} w="100%" maw={280} mx="auto" role="group" aria-label={title}>
      <Text size="xs" fw={500} ta="center">
        {title}
      </Text>
      <Box h={8} bdrs={2} bg={`linear-gradient(to right, ${ramp.join(", ")})`} />
      <Group grow gap={0}>
        {mark(0, "left")}
        {mark(middle, "center")}
        {mark(most, "right")}
      </Group>
    </Stack>
  );
}
