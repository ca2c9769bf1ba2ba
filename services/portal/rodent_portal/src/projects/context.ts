import { useNavigate, useOutletContext } from "react-router";
import { queryClient } from "@/api/client";
import type { Api } from "@/api/types";

/** The project whose tab is showing. */
export const useOpenProject = () => useOutletContext<Api["Project"]>();

/** The parameters of a route under `/projects/{project_id}`. */
export const inProject = ({ id }: Api["Project"]) => ({ params: { path: { project_id: id } } });

/** Go to the list of projects from one that the user no longer has. */
export function useExit() {
  const navigate = useNavigate();
  return () => {
    queryClient.removeQueries({ queryKey: ["get", "/api/v1/projects"] });
    return navigate("/");
  };
}
