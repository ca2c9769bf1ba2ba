import { api } from "@/api/client";
import { inProject, useOpenProject } from "@/projects/context";
import { watching } from "@/projects/work/work";
import { Lists } from "./Lists";

export function StudiesTab() {
  const project = useOpenProject();
  const ours = inProject(project);
  const studies = api.useInfiniteQuery(
    "get",
    "/api/v1/projects/{project_id}/studies",
    ours,
    watching,
  );
  const fits = api.useInfiniteQuery("get", "/api/v1/projects/{project_id}/fits", ours, watching);
  return <Lists project={project} studies={studies} fits={fits} />;
}
