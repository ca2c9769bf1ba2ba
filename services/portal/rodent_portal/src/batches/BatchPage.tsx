import { Badge, Button, Menu } from "@mantine/core";
import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation, useNavigate, useParams } from "react-router";
import { useProject } from "@/api/access";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { NotDone } from "@/projects/work/NotDone";
import { StateBadge } from "@/projects/work/StateBadge";
import { useWatched } from "@/projects/work/useWatched";
import { WorkActions } from "@/projects/work/WorkActions";
import { submittedInWords } from "@/projects/work/work";
import { counted } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Failure, Loaded, Waiting } from "@/ui/states";
import { Design } from "./Design";
import { Results } from "./results/Results";
import { Warnings } from "./Warnings";

const FORMATS = { csv: "CSV", parquet: "Parquet", json: "JSON" };

export function BatchPage() {
  const batch_id = useParams().batchId as string;
  const { data, error, refetch } = useWatched(
    api.queryOptions("get", "/api/v1/batches/{batch_id}", { params: { path: { batch_id } } }),
    `/api/v1/batches/${batch_id}/events`,
  );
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
      description={`A batch of ${submittedInWords(batch)}`}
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
      {batch.state !== "done" && <NotDone kind="batch" work={batch} />}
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
