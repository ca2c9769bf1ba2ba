import { Anchor, Button, Group, SimpleGrid } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { Link, useSearchParams } from "react-router";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { AssumedEffects } from "@/baseline/Assumed";
import { Detail, RowLink } from "@/projects/parts";
import { RunReadouts } from "@/readouts/RunReadouts";
import { counted } from "@/ui/format";
import { Section } from "@/ui/Section";
import { Failure, Waiting } from "@/ui/states";
import { useOpenRun } from "../context";
import { KindBadge } from "../KindBadge";
import { effectOf, type Recording, recordingQuery } from "../recording";
import { runInWords } from "../runInWords";
import { AllMeasures } from "./AllMeasures";
import { Dwell } from "./Dwell";
import { Exposure } from "./Exposure";
import { Firings } from "./Firings";
import { HeatMaps, Paths } from "./Maps";
import { Report } from "./parts";
import { RunChooser } from "./RunChooser";
import { RunDifferences } from "./RunDifferences";
import { Letter, type Shown } from "./shown";

/** By how many of the two are simulated. */
const TITLES = ["Two real runs", "A real run and a simulated one", "Two simulated runs"];

export function ComparePage() {
  const { run } = useOpenRun();
  const other = useSearchParams()[0].get("with");
  return <Report key={other}>{other ? <WithRun id={other} /> : <RunChooser run={run} />}</Report>;
}

function WithRun({ id }: { id: string }) {
  const { run } = useOpenRun();
  const other = api.useQuery("get", "/api/v1/runs/{run_id}", { params: { path: { run_id: id } } });
  const recording = useQuery(recordingQuery(id));
  if (other.data && recording.data) return <Comparison other={other.data} its={recording.data} />;
  const error = other.error ?? recording.error;
  if (!error) return <Waiting />;
  return (
    <>
      <Failure error={error} retry={() => [other.refetch(), recording.refetch()]} />
      <RunChooser run={run} />
    </>
  );
}

function Comparison({ other, its }: { other: Api["Run"]; its: Recording }) {
  const { run, recording } = useOpenRun();
  const runs = useMemo(
    (): [Shown, Shown] => [
      { run, recording, letter: "A" },
      { run: other, recording: its, letter: "B" },
    ],
    [run, recording, other, its],
  );
  return (
    <>
      <Section
        title={TITLES[Number(run.simulated) + Number(other.simulated)] as string}
        description={
          !(run.simulated && other.simulated) ? (
            "Both are measured by the same code. Distance also depends on a track's frame rate, jitter and smoothing, and one animal does not stand for a group."
          ) : (
            <>
              Two single runs differ by chance too. To learn whether a change has an effect,{" "}
              <Anchor
                component={Link}
                to={`/experiments/${run.experiment_id}/results`}
                inherit
                underline="always"
              >
                run a batch
              </Anchor>{" "}
              of many seeds.
            </>
          )
        }
        actions={
          <Button component={Link} to={{ search: "" }} variant="default" size="xs">
            Choose another run
          </Button>
        }
      >
        <SimpleGrid cols={2}>
          {runs.map((shown) => (
            <Named key={shown.letter} {...shown} />
          ))}
        </SimpleGrid>
      </Section>
      <AssumedEffects
        of={runs.map(({ letter, recording }) => [`Run ${letter}`, effectOf(recording)])}
      />
      <RunDifferences runs={runs} />
      <RunReadouts runs={runs} />
      <Paths runs={runs} />
      <HeatMaps runs={runs} />
      <Dwell runs={runs} />
      <Firings runs={runs} />
      <Exposure runs={runs} />
      <AllMeasures runs={runs} />
    </>
  );
}

function Named({ run, letter }: Shown) {
  const facts = [`Version ${run.version}`, counted(run.steps, "step")];
  if (run.origin === "uploaded") facts.push("Uploaded");
  return (
    <Group gap="xs" wrap="nowrap">
      <Letter letter={letter} />
      <div style={{ overflowWrap: "anywhere" }}>
        <RowLink to={`/runs/${run.id}/results`}>{runInWords(run)}</RowLink>
        <Detail>{facts.join(" · ")}</Detail>
      </div>
      <KindBadge simulated={run.simulated} />
    </Group>
  );
}
