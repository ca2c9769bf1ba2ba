import { api } from "@/api/client";
import { inProject, useOpenProject } from "../context";
import { TabHeading } from "../parts";
import { BatchTable, RunTable } from "./tables";
import { watching } from "./work";

export function RunsTab() {
  const project = useOpenProject();
  const query = api.useInfiniteQuery(
    "get",
    "/api/v1/projects/{project_id}/runs",
    inProject(project),
    watching,
  );
  return (
    <>
      <TabHeading>A run is one trial, simulated or tracked, with every step recorded.</TabHeading>
      <RunTable project={project} query={query} />
    </>
  );
}

export function BatchesTab() {
  const project = useOpenProject();
  const query = api.useInfiniteQuery(
    "get",
    "/api/v1/projects/{project_id}/batches",
    inProject(project),
    watching,
  );
  return (
    <>
      <TabHeading>
        A batch simulates many seeds and variants, and keeps a summary of each run.
      </TabHeading>
      <BatchTable project={project} query={query} />
    </>
  );
}
