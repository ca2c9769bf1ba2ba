import { skipToken, useQuery } from "@tanstack/react-query";
import { allPages } from "@/api/allPages";
import { http, queryClient, refresh } from "@/api/client";

const LIST = "/api/v1/projects/{project_id}/models";
const VERSIONS = "/api/v1/models/{model_id}/versions";

export const refreshModels = () => refresh(LIST, "/api/v1/models/{model_id}");

/** So that no list shows a deleted model while it is fetched again. */
export const forgetModelLists = () => queryClient.removeQueries({ queryKey: ["get", LIST] });

export function useModels(project_id: string) {
  const path = { project_id };
  return useQuery({
    queryKey: ["get", LIST, project_id, "all"],
    queryFn: () => allPages((query) => http.GET(LIST, { params: { path, query } })),
  });
}

export const useModelNames = (project_id: string): string[] =>
  useModels(project_id).data?.map(({ name }) => name) ?? [];

export const useModelVersions = (model_id?: string) =>
  useQuery({
    queryKey: ["get", VERSIONS, model_id, "all"],
    queryFn: model_id
      ? () => allPages((query) => http.GET(VERSIONS, { params: { path: { model_id }, query } }))
      : skipToken,
  });
