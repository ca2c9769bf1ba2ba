import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { dequal } from "dequal";
import { createContext, use, useEffect, useMemo } from "react";
import { whyNot } from "@/api/access";
import type { Api, Document } from "@/api/types";
import { needsBetween } from "@/document/schema";
import { inspect, textOf } from "@/document/text";
import { useDraft, useEditor } from "../context";

const PAUSE_MS = 150;

/** What the server last said of the draft. */
export interface Inspection {
  /** The document that was checked; undefined if the text was not yet one. */
  checked?: Document;
  /** The text that the diagnostics' lines count in. */
  text?: string;
  report?: Api["Report"];
  /** By the id of each arena. */
  unreachable?: Api["Inspection"]["unreachable_by_arena"];
  /** Of each sound read-out, by its id. */
  definitions?: Api["Inspection"]["definitions"];
  /** Whether nothing has been edited since. */
  isCurrent: boolean;
  /** Why typed JSON that is a sound document has not been taken into the draft. */
  refusal?: string;
  error: unknown;
  retry: () => void;
}

export const InspectionContext = createContext<Inspection | null>(null);

export const useInspection = (): Inspection => use(InspectionContext) as Inspection;

/** Checks the draft whenever the editing pauses, and takes typed JSON in once it is sound. */
export function useInspecting(): Inspection {
  const { draft, project, reference } = useEditor();
  const subject = useDraft((now) => now.typed?.text ?? now.document);
  const [settled] = useDebouncedValue(subject, PAUSE_MS);
  const text = useMemo(() => (typeof settled === "string" ? settled : textOf(settled)), [settled]);
  const { data, error, refetch, isPlaceholderData } = useQuery({
    queryKey: ["inspection", text],
    queryFn: async ({ signal }) => ({ ...(await inspect(text, signal)), text }),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    staleTime: Infinity,
    gcTime: 10_000,
  });
  const isCurrent = settled === subject && data !== undefined && !isPlaceholderData;
  const isWaiting = useDraft((now) => now.typed?.isTakenIn === false);
  const offered = isCurrent && isWaiting ? data.document : null;
  const refusal = offered
    ? whyNot(project, ...needsBetween(reference, draft.getState().document, offered))
    : undefined;

  useEffect(() => {
    if (!offered || refusal) return;
    const { document } = draft.getState();
    draft.setState({
      document: dequal(document, offered) ? document : offered,
      typed: { text, isTakenIn: true },
    });
  }, [draft, offered, refusal, text]);

  return useMemo(
    () => ({
      checked: data?.document ?? undefined,
      text: data?.text,
      report: data?.report,
      unreachable: data?.unreachable_by_arena,
      definitions: data?.definitions,
      isCurrent,
      refusal,
      error,
      retry: refetch,
    }),
    [data, isCurrent, refusal, error, refetch],
  );
}
