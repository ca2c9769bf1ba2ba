import { Group } from "@mantine/core";
import { Navigate, useNavigate, useParams } from "react-router";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { useDraft, useEditor } from "@/editor/context";
import { Heading } from "@/projects/work/Heading";
import { NotDone } from "@/projects/work/NotDone";
import { StateBadge } from "@/projects/work/StateBadge";
import { useWatched } from "@/projects/work/useWatched";
import { WorkActions } from "@/projects/work/WorkActions";
import { submittedInWords } from "@/projects/work/work";
import { Facts, Report } from "@/runs/results/parts";
import { fitAddress, fitName } from "@/studies/tables";
import { Section } from "@/ui/Section";
import { Failure, Loaded } from "@/ui/states";
import { FitResult } from "./FitResult";

export function FitPage() {
  const fit_id = useParams().fitId as string;
  const query = useWatched(
    api.queryOptions("get", "/api/v1/fits/{fit_id}", { params: { path: { fit_id } } }),
    `/api/v1/fits/${fit_id}/events`,
  );
  return (
    <Report>
      {query.data && <Failure error={query.error} retry={query.refetch} />}
      <Loaded query={query}>{(fit) => <Opened fit={fit} />}</Loaded>
    </Report>
  );
}

function Opened({ fit }: { fit: Api["FitJob"] }) {
  const [{ project }, navigate] = [useEditor(), useNavigate()];
  const experiment = useDraft((draft) => draft.saved.id);
  if (fit.experiment_id !== experiment) return <Navigate to={fitAddress(fit)} replace />;
  const named = (held: boolean) =>
    fit.runs
      .filter(({ held_out }) => held_out === held)
      .map(
        ({ track_file, simulated }) => `${track_file ?? "A run"}${simulated ? " (simulated)" : ""}`,
      )
      .join(", ");
  return (
    <>
      <Heading title={fitName(fit)} about={`A fit of ${submittedInWords(fit)}`}>
        <Group gap="xs">
          <span role="status" aria-label="State">
            <StateBadge state={fit.state} />
          </span>
          <WorkActions
            kind="fit"
            work={fit}
            project={project}
            labelled
            onDeleted={() => navigate(`/experiments/${experiment}/studies`)}
          />
        </Group>
      </Heading>
      {fit.state === "done" ? <FitResult fit={fit} /> : <NotDone kind="fit" work={fit} />}
      <Section title="Tracks">
        <Facts
          facts={{ "Fitted to": named(false), "Held out": named(true) || "A quarter of each" }}
        />
      </Section>
    </>
  );
}
