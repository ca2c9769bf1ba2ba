import { MultiSelect } from "@mantine/core";
import { useMemo, useState } from "react";
import { LineChart } from "@/ui/LineChart";
import { Section } from "@/ui/Section";
import type { Version } from "./facts";

const SHOWN_AT_FIRST = 4;

export function LearningCurves({ versions }: { versions: Version[] }) {
  const [chosen, setChosen] = useState<string[]>();
  const { all, shown } = useMemo(() => {
    const all = versions.map(lineOf).filter(({ x }) => x.length > 0);
    const shown = all.filter(({ label }, at) => chosen?.includes(label) ?? at < SHOWN_AT_FIRST);
    return { all, shown };
  }, [versions, chosen]);
  if (all.length === 0) {
    return (
      <Section
        title="Learning curves"
        description="No version here came with a training summary, so there is no curve to draw. To keep one, upload from Python with project.save_model(name, network, training=env.log)."
      />
    );
  }
  return (
    <Section
      title="Learning curves"
      description="The mean reward of successive groups of simulated episodes, as the uploader reported it. Versions compare only if they were trained with the same reward."
    >
      {all.length > 1 && (
        <MultiSelect
          label="Versions to compare"
          data={all.map(({ label }) => label)}
          value={shown.map(({ label }) => label)}
          onChange={setChosen}
          placeholder={shown.length ? undefined : "Choose a version to see its curve"}
          searchable
        />
      )}
      {shown.length > 0 && (
        <LineChart
          label={`Mean reward by episode: ${shown.map(({ label }) => label).join(", ")}`}
          xTitle="Episode"
          yTitle="Mean reward"
          lines={shown}
        />
      )}
    </Section>
  );
}

function lineOf({ number, training }: Version) {
  const curve = [...(training?.curve ?? [])].sort(([a], [b]) => a - b);
  return {
    label: `Version ${number}`,
    look: number - 1,
    x: curve.map(([episode]) => episode),
    y: curve.map(([, reward]) => reward),
  };
}
