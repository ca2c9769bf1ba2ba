import { api, http, queryClient, refresh, replyOf } from "@/api/client";
import type { Api, Document } from "@/api/types";

export const EXPERIMENT = "/api/v1/experiments/{experiment_id}";

export const experimentQuery = (experiment_id: string) =>
  api.queryOptions("get", EXPERIMENT, { params: { path: { experiment_id } } }, { gcTime: 0 });

/** The parameters of a change that holds only if `base` is still the newest version. */
export const basedOn = (base: Api["Experiment"]) => ({
  path: { experiment_id: base.id },
  header: { "if-match": `"${base.version}"` },
});

export function saveVersion(base: Api["Experiment"], document: Document, note = "") {
  return replyOf(http.PUT(EXPERIMENT, { params: basedOn(base), body: { document, note } }));
}

/** Let every screen know of a new version. */
export function announce(saved: Api["Experiment"]): void {
  queryClient.setQueryData(experimentQuery(saved.id).queryKey, saved);
  refresh(`${EXPERIMENT}/versions`);
}
