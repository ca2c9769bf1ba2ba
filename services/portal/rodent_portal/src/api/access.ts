import { api } from "./client";
import type { Api } from "./types";

export type Scope = Api["Project"]["scopes"][number];
export type Need = "researcher" | "lead" | Scope;

/** Why a member may not do what needs all of these, or undefined if they may. */
export function whyNot(project: Api["Project"], ...needs: Need[]): string | undefined {
  if (project.role === "lead") return undefined;
  if (needs.includes("lead")) return "Only a lead of this project can do this.";
  if (project.role === "observer")
    return "You are an observer here. Ask a lead to make you a researcher.";
  const missing = needs.filter(
    (need) => need !== "researcher" && !project.scopes.includes(need as Scope),
  );
  if (missing.length === 0) return undefined;
  const named = new Intl.ListFormat("en-GB").format(new Set(missing));
  return `This takes the ${named} scope${new Set(missing).size > 1 ? "s" : ""}. Ask a lead of this project.`;
}

export function useProject(id: string) {
  return api.useQuery("get", "/api/v1/projects/{project_id}", {
    params: { path: { project_id: id } },
  });
}
