import { dequal } from "dequal";
import { useRef, useState } from "react";
import type { Api } from "@/api/types";
import { useDraft } from "@/editor/context";
import { createDraft } from "@/editor/draft";
import { readCount, required } from "./readings";

/** `crypto.randomUUID` is missing from pages that come by plain HTTP. */
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The same request keeps its key, so trying again after a lost reply queues nothing twice. */
export function useRequest() {
  const experiment_id = useDraft((draft) => draft.saved.id);
  const last = useRef<{ body: unknown; key: string }>(undefined);
  return <Body>(body: Body) => {
    if (!last.current || !dequal(last.current.body, body)) last.current = { body, key: newKey() };
    const header = { "idempotency-key": last.current.key };
    return { params: { path: { experiment_id }, header }, body };
  };
}

/** What a run and a batch are both asked for with. */
export function useSubmission() {
  const saved = useDraft((draft) => draft.saved);
  const [steps, setSteps] = useState(String(saved.document.simulation.steps));
  const [start, setStart] = useState<Api["NewRun"]["start"]>("experiment");
  // The editor's own fields choose the controller, in a copy that is never saved.
  const [scratch] = useState(() => createDraft({ saved, document: saved.document }));
  const requestOf = useRequest();

  function controller(): Pick<Api["NewRun"], "model" | "changes"> {
    const { model } = scratch.getState().document.controller;
    if (dequal(model, saved.document.controller.model)) return {};
    return model ? { model } : { changes: { 0: { controller: { model: null } } } };
  }

  function request<Own>(own: Own) {
    const length = required("Length", readCount(steps));
    return requestOf({ version: saved.version, steps: length, start, ...controller(), ...own });
  }

  return { saved, steps, setSteps, start, setStart, scratch, request };
}

export type Submission = ReturnType<typeof useSubmission>;
