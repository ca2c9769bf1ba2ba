import { useQuery } from "@tanstack/react-query";
import { allPages } from "@/api/allPages";
import { http, queryClient, refresh } from "@/api/client";

const LIST = "/api/v1/projects/{project_id}/models";

export const refreshModels = () => refresh(LIST, "/api/v1/models/{model_id}");

/** So that no list shows a deleted model while it is fetched again. */
export const forgetModelLists = () => queryClient.removeQueries({ queryKey: ["get", LIST] });

export function useModelNames(project_id: string): string[] {
  const path = { project_id };
  const models = useQuery({
    queryKey: ["get", LIST, project_id, "all"],
    queryFn: () => allPages((query) => http.GET(LIST, { params: { path, query } })),
  });
  return models.data?.map(({ name }) => name) ?? [];
}
