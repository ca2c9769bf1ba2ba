import { Box, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { type ReactNode, useCallback } from "react";
import type { Api } from "@/api/types";
import { arenaId, arenaName, everyArena } from "@/document/arenas";
import { formatNumber } from "@/ui/format";
import { useTheme } from "@/ui/palette";
import { Section } from "@/ui/Section";
import { HEAT_RAMPS, paintHeat, paintPath, TIME_RAMP } from "./paint";
import { RunMap } from "./RunMap";
import { Letter, type Shown } from "./shown";

/** One arena of one run. */
interface Part {
  shown: Shown;
  arena: Api["Arena"];
}

function mapProps(what: string, { shown: { letter, recording }, arena }: Part) {
  const where = recording.document.arenas ? ` in ${arenaName(arena)}` : "";
  const label = `${what} of ${letter ? `run ${letter}` : "the run"}${where}`;
  return { label, recording, arena: arenaId(arena) };
}

export function Paths({ runs }: { runs: Shown[] }) {
  const longest = Math.max(...runs.map(({ recording }) => recording.measures.duration_s ?? 0));
  return (
    <Section
      title="Path"
      description="From the ring to the rat. A door that was ever open is drawn open, and sources are where they began."
    >
      <SideBySide runs={runs}>{(part) => <Path {...part} longest={longest} />}</SideBySide>
      <Legend title="Time since the start" ramp={TIME_RAMP} middle={longest / 2} most={longest} />
    </Section>
  );
}

function Path({ longest, ...part }: Part & { longest: number }) {
  const [{ recording }, { arena }] = [part.shown, part];
  const paint = useCallback(
    () => paintPath(recording, arena, longest),
    [recording, arena, longest],
  );
  return <RunMap {...mapProps("Path", part)} paint={paint} />;
}

export function HeatMaps({ runs }: { runs: Shown[] }) {
  const ramp = HEAT_RAMPS[useTheme()];
  const grids = runs.flatMap(({ recording }) => Object.values(recording.occupancy));
  const most = Math.max(...grids.map(({ seconds }) => Math.max(...seconds.flat())));
  const sides = [...new Set(grids.map(({ cell_cm }) => `${formatNumber(cell_cm)} cm`))];
  const caution = sides.length > 1 ? " A larger cell gathers more time." : "";
  return (
    <Section
      title="Heat map"
      description={`The time spent in each cell, about ${sides.join(" and ")} across.${caution} The scale is a square root, so that brief visits show.`}
    >
      <SideBySide runs={runs}>{(part) => <Heat {...part} most={most} ramp={ramp} />}</SideBySide>
      <Legend title="Time in a cell" ramp={ramp} middle={most / 4} most={most} />
    </Section>
  );
}

function Heat({ most, ramp, ...part }: Part & { most: number; ramp: string[] }) {
  const seconds = part.shown.recording.occupancy[arenaId(part.arena)]?.seconds;
  const paint = useCallback(() => paintHeat(seconds ?? [], most, ramp), [seconds, most, ramp]);
  return <RunMap {...mapProps("Heat map", part)} paint={paint} cells />;
}

/** A column for each run, with its arenas one above the other. */
function SideBySide({ runs, children }: { runs: Shown[]; children: (part: Part) => ReactNode }) {
  return (
    <SimpleGrid cols={runs.length}>
      {runs.map((shown) => (
        <Box key={shown.letter ?? shown.run.id} ta="center">
          <Letter letter={shown.letter} />
          {everyArena(shown.recording.document).map((arena) => (
            <div key={arenaId(arena)}>
              {shown.recording.document.arenas && (
                <Text size="xs" fw={500} mt={4} truncate>
                  {arenaName(arena)}
                </Text>
              )}
              {children({ shown, arena })}
            </div>
          ))}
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

export function Legend({ title, ramp, middle, most }: LegendProps) {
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
