import { api } from "./client";
import type { Api } from "./types";

/** The document's schema, the materials, the profiles and the scopes. It suspends until loaded. */
export function useReference(): Api["Reference"] {
  return api.useSuspenseQuery("get", "/api/v1/reference", {}, { staleTime: Infinity }).data;
}
