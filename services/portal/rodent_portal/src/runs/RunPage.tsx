import { Badge, Container, Loader } from "@mantine/core";
import { skipToken, useQuery } from "@tanstack/react-query";
import { ChartColumn, CircleSlash, Clapperboard, Columns2 } from "lucide-react";
import { Outlet, useParams } from "react-router";
import { useProject } from "@/api/access";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { AssumedBadge } from "@/baseline/Assumed";
import { isUnfinished } from "@/projects/work/work";
import { FullPage, TabbedHeading } from "@/ui/FullPage";
import { Page } from "@/ui/Page";
import { Empty, Failure, Loaded, Waiting } from "@/ui/states";
import type { OpenRun } from "./context";
import { KindBadge } from "./KindBadge";
import { effectOf, recordingQuery } from "./recording";
import { runInWords } from "./runInWords";

const TABS = [
  { to: ".", label: "Replay", icon: <Clapperboard /> },
  { to: "results", label: "Results", icon: <ChartColumn /> },
  { to: "compare", label: "Compare", icon: <Columns2 /> },
];

export function RunPage() {
  const params = { path: { run_id: useParams().runId as string } };
  const { data, error, refetch } = api.useQuery(
    "get",
    "/api/v1/runs/{run_id}",
    { params },
    {
      refetchInterval: ({ state }) => (state.data && isUnfinished(state.data) ? 300 : false),
    },
  );
  if (data) return <Opened key={data.id} run={data} />;
  if (!error) return <Waiting />;
  return (
    <Page title="This run cannot be opened" trail={[{ label: "Projects", to: "/" }]}>
      <Failure error={error} retry={refetch} />
    </Page>
  );
}

function Opened({ run }: { run: Api["Run"] }) {
  const project = useProject(run.project_id);
  const wanted = recordingQuery(run.id);
  const recording = useQuery({
    ...wanted,
    queryFn: run.state === "done" ? wanted.queryFn : skipToken,
  });
  const trail = [
    { label: project.data?.name ?? "Project", to: `/projects/${run.project_id}` },
    { label: run.experiment_name, to: `/experiments/${run.experiment_id}/results` },
    ...(run.batch_id ? [{ label: "Batch", to: `/batches/${run.batch_id}` }] : []),
  ];
  const heading = (
    <TabbedHeading title={runInWords(run)} trail={trail} tabsLabel="Views of the run" tabs={TABS}>
      {run.origin === "uploaded" && <Badge color="gray">Uploaded</Badge>}
      <Badge color="gray">Version {run.version}</Badge>
      <KindBadge simulated={run.simulated} />
      <AssumedBadge effect={recording.data && effectOf(recording.data)} />
    </TabbedHeading>
  );
  return (
    <FullPage heading={heading}>
      {run.state === "done" ? (
        <Loaded query={project}>
          {(project) => (
            <Loaded query={recording}>
              {(recording) => <Outlet context={{ run, project, recording } satisfies OpenRun} />}
            </Loaded>
          )}
        </Loaded>
      ) : (
        <NotDone run={run} />
      )}
    </FullPage>
  );
}

function NotDone({ run }: { run: Api["Run"] }) {
  return (
    <Container size="sm" w="100%" py="xl">
      {isUnfinished(run) ? (
        <Empty icon={<Loader size="xs" />} title={`This run is ${run.state}`}>
          It opens here as soon as a worker has recorded it.
        </Empty>
      ) : (
        <Empty
          icon={<CircleSlash />}
          title={run.state === "failed" ? "This run failed" : "This run was cancelled"}
        >
          {run.error ?? "Nothing was recorded."}
        </Empty>
      )}
    </Container>
  );
}
