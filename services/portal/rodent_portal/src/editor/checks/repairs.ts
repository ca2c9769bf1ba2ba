import { queryOptions, useQuery } from "@tanstack/react-query";
import { whyNot } from "@/api/access";
import { http, queryClient, replyOf } from "@/api/client";
import { parseJson } from "@/api/json";
import type { Api, Document } from "@/api/types";
import { pathOf } from "@/document/paths";
import { needsAt } from "@/document/schema";
import { inspect, textOf } from "@/document/text";
import { notifyFailed } from "@/ui/notify";
import { useEditor } from "../context";
import { useInspection } from "./inspection";
import { usePanel } from "./panel";

/** A preview and the repair itself are one dry run, so what is applied is what was shown. */
const outcomeOf = (text: string, repair: Api["Repair"]) =>
  queryOptions({
    queryKey: ["repair", repair.id, text],
    staleTime: Infinity,
    gcTime: 10_000,
    async queryFn() {
      const body = {
        document: parseJson(text),
        edits: [{ source: "repair", patch: repair.patch }],
      };
      const repaired = textOf(
        (await replyOf(http.POST("/api/v1/edits/dry-run", { body }))).document as Document,
      );
      return { ...(await inspect(repaired)), text: repaired };
    },
  });

/** The repair being previewed. Any edit ends the preview. */
export function usePreview() {
  const { text, isCurrent } = useInspection();
  const previewed = usePanel((panel) => panel.previewed);
  const problem = isCurrent && previewed?.text === text ? previewed?.problem : undefined;
  const { data, error } = useQuery({
    ...outcomeOf(problem ? (text as string) : "", problem?.repair ?? NO_REPAIR),
    enabled: problem !== undefined,
  });
  return problem && { problem, outcome: data, error };
}

const NO_REPAIR: Api["Repair"] = { id: "", title: "", safe: true, patch: [] };

export function useRepair(problem: Api["Diagnostic"]) {
  const { draft, project, reference } = useEditor();
  const { text = "", isCurrent } = useInspection();
  const repair = problem.repair ?? NO_REPAIR;
  const needs = repair.patch.flatMap(({ path }) =>
    needsAt(reference, draft.getState().document, pathOf(path as string)),
  );

  async function apply() {
    const before = draft.getState();
    const outcome = await queryClient.fetchQuery(outcomeOf(text, repair));
    const { document, typed, edit, type } = draft.getState();
    if (document !== before.document || typed !== before.typed) {
      throw new Error("The experiment was edited meanwhile, so the repair was not made.");
    }
    const repaired = outcome.document;
    if (repaired && typed?.isTakenIn !== false) edit(repair.title, () => repaired);
    else type(repair.title, outcome.text);
    usePanel.setState({ previewed: undefined });
  }

  const checking = isCurrent ? undefined : "Your last edit is still being checked.";
  return {
    checking,
    refusal: whyNot(project, ...needs) ?? checking,
    preview: () => usePanel.setState({ previewed: { problem, text } }),
    apply: () => apply().catch(notifyFailed),
  };
}
