import { NativeSelect } from "@mantine/core";
import { useMemo, useState } from "react";
import { ownerName } from "@/measures/names";
import { type Line, LineChart } from "@/ui/LineChart";
import { Section } from "@/ui/Section";
import type { Recording } from "../recording";
import { OwnerTable } from "./OwnerTable";
import { ownersIn, type Shown } from "./shown";

const MEASURES = [
  "mean_exposure",
  "max_exposure",
  "exposure_auc",
  "steps_exposed",
  "first_exposure_step",
  "dominant_steps",
];

/** One run shows all its sources at once, and two runs show one source at a time. */
export function Exposure({ runs }: { runs: [Shown, ...Shown[]] }) {
  const sources = ownersIn(runs, "source");
  const [chosen = sources[0]?.id, choose] = useState<string>();
  const lines = useMemo(
    () => (runs.length > 1 ? linesOfSource(runs, chosen) : linesOfRun(runs[0].recording)),
    [runs, chosen],
  );
  const isModelled = runs.every(({ run }) => run.simulated)
    ? ""
    : ": an engineered model, not a measurement";
  if (sources.length === 0)
    return <Section title="Exposure" description="There was no source of light, sound or odour." />;
  return (
    <Section
      title="Exposure"
      description={`How strongly each source reached the rat, from 0 to 1${isModelled}. Drag on the chart to zoom in, and double-click to zoom out.`}
      actions={
        runs.length > 1 && (
          <NativeSelect
            aria-label="Source to chart"
            maw={240}
            value={chosen}
            data={sources.map(({ id, name }) => ({ value: id, label: name }))}
            onChange={(event) => choose(event.target.value)}
          />
        )
      }
    >
      <LineChart
        label="Exposure over time"
        xTitle="Time (s)"
        yTitle="Exposure"
        lines={lines}
        height={260}
      />
      <OwnerTable label="Exposure by source" runs={runs} kind="source" measures={MEASURES} />
    </Section>
  );
}

const withGaps = ({ rows: { tracked } }: Recording, y: Float32Array) =>
  tracked ? Array.from(y, (value, row) => (tracked[row] ? value : null)) : y;

function linesOfRun(recording: Recording): Line[] {
  return Object.entries(recording.rows.exposures).map(([id, y]) => ({
    label: ownerName(recording.document, "source", id),
    x: recording.rows.time,
    y: withGaps(recording, y),
  }));
}

function linesOfSource(runs: Shown[], source: string | undefined): Line[] {
  return runs.flatMap(({ recording, letter }, look) =>
    Object.entries(recording.rows.exposures)
      .filter(([id]) => id === source)
      .map(([, y]) => ({
        label: `Run ${letter}`,
        x: recording.rows.time,
        y: withGaps(recording, y),
        look,
      })),
  );
}
