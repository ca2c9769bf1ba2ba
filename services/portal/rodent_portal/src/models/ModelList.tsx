import type { Api } from "@/api/types";

export function ModelList({ project }: { project: Api["Project"] }) {
  return project.name;
}
