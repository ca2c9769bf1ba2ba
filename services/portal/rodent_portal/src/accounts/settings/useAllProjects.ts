import { useQuery } from "@tanstack/react-query";
import { allPages } from "@/api/allPages";
import { http } from "@/api/client";

export function useAllProjects() {
  return useQuery({
    queryKey: ["get", "/api/v1/projects", "all"],
    queryFn: () => allPages((query) => http.GET("/api/v1/projects", { params: { query } })),
  });
}
