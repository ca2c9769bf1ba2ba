import { useQuery } from "@tanstack/react-query";
import { allPages } from "@/api/allPages";
import { http, refresh } from "@/api/client";

const LIST = "/api/v1/projects/{project_id}/models";

export const refreshModels = () => refresh(LIST, "/api/v1/models/{model_id}");

export function useModelNames(project_id: string): string[] {
  const path = { project_id };
  const models = useQuery({
    queryKey: ["get", LIST, project_id, "all"],
    queryFn: () => allPages((query) => http.GET(LIST, { params: { path, query } })),
  });
  return models.data?.map(({ name }) => name) ?? [];
}
