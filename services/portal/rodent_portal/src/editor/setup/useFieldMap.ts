import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { http, replyOf } from "@/api/client";
import type { Document } from "@/api/types";
import { arenaNamed } from "@/document/arenas";
import type { StimulusType } from "@/fields/paint";
import { messageOf } from "@/ui/notify";
import { useInspection } from "../checks/inspection";

const SETTLE_MS = 150;

/** Every source of a type, or only one of them. */
export interface Shown {
  type: StimulusType;
  id?: string;
}

/** Without what cannot change the field, so that the map is quick and is asked for less often. */
const narrowed = (document: Document, { type, id }: Shown): Document => ({
  ...document,
  name: "",
  notes: "",
  triggers: [],
  controller: { ...document.controller, model: null },
  stimuli: document.stimuli.filter((one) => one.type === type && (!id || one.id === id)),
});

/** The latest picture of a field in the last document that passed its checks, or why there is none. */
export function useFieldMap(shown: Shown | undefined, now: number, arena?: string) {
  const { checked, report } = useInspection();
  const [step] = useDebouncedValue(now, SETTLE_MS);
  const body = shown &&
    checked &&
    arenaNamed(checked, arena) &&
    report?.ok && {
      document: narrowed(checked, shown),
      stimulus: shown.type,
      arena,
      after_steps: step,
    };
  const { data, error } = useQuery({
    queryKey: ["post", "/api/v1/fields", body],
    queryFn: body
      ? ({ signal }) => replyOf(http.POST("/api/v1/fields", { body, signal }))
      : skipToken,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 10_000,
  });
  if (!shown) return {};
  if (report && !report.ok) return { note: "The field is drawn once the errors are mended." };
  if (error) return { note: messageOf(error) };
  if (!data || (arena && data.arena !== arena)) return {};
  const isEmpty = data.values.every((row) => row.every((value) => value === 0));
  return { map: data, note: isEmpty ? "None reaches the floor at this time." : undefined };
}
