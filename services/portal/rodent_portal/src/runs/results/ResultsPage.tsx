import { Divider, SimpleGrid } from "@mantine/core";
import { useMemo } from "react";
import { AssumedEffects } from "@/baseline/Assumed";
import { RunReadouts } from "@/readouts/RunReadouts";
import { Section } from "@/ui/Section";
import { useOpenRun } from "../context";
import { effectOf } from "../recording";
import { Definitions } from "./Definitions";
import { Downloads } from "./Downloads";
import { Dwell } from "./Dwell";
import { Events } from "./Events";
import { Exposure } from "./Exposure";
import { Figures } from "./Figures";
import { Firings } from "./Firings";
import { HeatMaps, Paths } from "./Maps";
import { aboutData, Provenance } from "./Provenance";
import { Report } from "./parts";
import type { Shown } from "./shown";

export function ResultsPage() {
  const { run, recording } = useOpenRun();
  const runs = useMemo((): [Shown] => [{ run, recording }], [run, recording]);
  return (
    <Report>
      <AssumedEffects of={[["", effectOf(recording)]]} />
      <Section title="Summary" description={aboutData(run, recording)}>
        <Figures recording={recording} kind="total" />
        <Divider />
        <Downloads run={run} recording={recording} />
      </Section>
      <RunReadouts runs={runs} />
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Paths runs={runs} />
        <HeatMaps runs={runs} />
      </SimpleGrid>
      <Dwell runs={runs} />
      <Firings runs={runs} />
      <Exposure runs={runs} />
      <Section
        title="Response"
        description={`The size of the sources' pulls and pushes on the baseline rat, taken together at each step.${run.simulated ? "" : " This is what the model would feel along the animal's path."}`}
      >
        <Figures recording={recording} kind="response" />
      </Section>
      <Events run={run} recording={recording} />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Provenance run={run} recording={recording} />
        <Definitions />
      </SimpleGrid>
    </Report>
  );
}
