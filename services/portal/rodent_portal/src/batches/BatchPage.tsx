import { Badge, Button, Menu, Progress, Text } from "@mantine/core";
import { CircleSlash, Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation, useNavigate, useParams } from "react-router";
import { useProject } from "@/api/access";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { StateBadge } from "@/projects/work/StateBadge";
import { WorkActions } from "@/projects/work/WorkActions";
import { isUnfinished } from "@/projects/work/work";
import { counted, formatNumber, formatTime } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Section } from "@/ui/Section";
import { Empty, Failure, Loaded, Waiting } from "@/ui/states";
import { Design } from "./Design";
import { Results } from "./results/Results";
import { useBatch } from "./useBatch";
import { Warnings } from "./Warnings";

const FORMATS = { csv: "CSV", parquet: "Parquet", json: "JSON" };

export function BatchPage() {
  const { data, error, refetch } = useBatch(useParams().batchId as string);
  const failure = <Failure error={error} retry={refetch} />;
  if (data) return <Opened key={data.id} batch={data} failure={failure} />;
  if (!error) return <Waiting />;
  return (
    <Page title="This batch cannot be opened" trail={[{ label: "Projects", to: "/" }]}>
      {failure}
    </Page>
  );
}

function Opened({ batch, failure }: { batch: Api["Batch"]; failure: ReactNode }) {
  const navigate = useNavigate();
  const project = useProject(batch.project_id).data;
  const version = api.useQuery(
    "get",
    "/api/v1/experiments/{experiment_id}/versions/{number}",
    { params: { path: { experiment_id: batch.experiment_id, number: batch.version } } },
    { staleTime: Infinity },
  );
  // The server tells these only to whoever submits the batch.
  const [warnings] = useState<Api["Diagnostic"][]>(useLocation().state?.warnings ?? []);
  const list = `/experiments/${batch.experiment_id}/results`;
  return (
    <Page
      title={`${batch.experiment_name}, ${counted(batch.runs_total, "run")}`}
      description={`A batch of version ${batch.version}, submitted by ${batch.author ?? "a deleted account"} on ${formatTime(batch.created_at)}`}
      trail={[
        { label: project?.name ?? "Project", to: `/projects/${batch.project_id}` },
        { label: batch.experiment_name, to: list },
      ]}
      actions={
        <>
          <span role="status" aria-label="State">
            <StateBadge state={batch.state} />
          </span>
          <Badge>Simulated</Badge>
          {batch.state === "done" && <Downloads id={batch.id} />}
          {project && (
            <WorkActions
              kind="batch"
              work={batch}
              project={project}
              labelled
              onDeleted={() => navigate(list)}
            />
          )}
        </>
      }
    >
      {failure}
      <Warnings of="This batch" warnings={warnings} />
      {batch.state !== "done" && <NotDone batch={batch} />}
      <Loaded query={version}>
        {({ document }) => (
          <>
            {batch.state === "done" && <Results batch={batch} document={document} />}
            <Design batch={batch} document={document} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function NotDone({ batch }: { batch: Api["Batch"] }) {
  const { state, runs_done, runs_total, error } = batch;
  const done = `${formatNumber(runs_done)} of ${counted(runs_total, "run")}`;
  if (!isUnfinished(batch)) {
    return (
      <Empty
        icon={<CircleSlash />}
        title={state === "failed" ? "This batch failed" : "This batch was cancelled"}
      >
        {error} It stopped after {done}, and has no results.
      </Empty>
    );
  }
  return (
    <Section
      title={state === "queued" ? "Waiting for a worker" : "Running"}
      description="The results appear here when it ends. It goes on if you leave this page."
    >
      <Progress size="lg" aria-label="Runs done" value={(100 * runs_done) / runs_total} />
      <Text size="sm">{done} done</Text>
    </Section>
  );
}

function Downloads({ id }: { id: string }) {
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" leftSection={<Download />}>
          Download
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries(FORMATS).map(([format, name]) => (
          <Menu.Item
            key={format}
            component="a"
            download
            href={`/api/v1/batches/${id}/results?format=${format}`}
          >
            Every run and measure, as {name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
