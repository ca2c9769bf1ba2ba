import { useEffect, useState } from "react";
import { http, replyOf } from "@/api/client";
import type { StimulusType } from "@/fields/paint";
import { messageOf } from "@/ui/notify";
import { eventsOf } from "@/workspace/events";
import type { Feed, Overlay } from "@/workspace/feed";
import type { Recording } from "../recording";
import { asChanges, eventsShownAt, rowOfLast } from "./moments";

const REST_MS = 250;

/** The field at the step that is shown. One request is away at a time, for the latest step. */
export function useRecordedField(recording: Recording, feed: Feed, type?: StimulusType) {
  const [field, setField] = useState<{ overlay?: Overlay; fieldNote?: string }>({});

  useEffect(() => {
    if (!type) return;
    // A field is worked out in the document's steps, which are not a track's samples.
    const stepAt = (time: number) => Math.floor(time / recording.document.simulation.dt + 1e-6);
    const stepsBefore = (row: number) => row && stepAt(recording.rows.time[row - 1] as number) + 1;
    const events = eventsOf(recording);
    const leaving = new AbortController();
    let [asked, isBusy] = [-1, false];

    /** Only odour changes between events. */
    function wanted() {
      const { step } = feed.getState().moment;
      return type === "odour" ? step : rowOfLast(events, step);
    }

    async function catchUp() {
      if (isBusy) return;
      isBusy = true;
      while (asked !== wanted() && !leaving.signal.aborted) {
        asked = wanted();
        const past = events
          .slice(0, eventsShownAt(events, asked))
          .map((event) => ({ ...event, step: stepAt(event.time) }));
        const body = {
          document: recording.document,
          changes: asChanges(past, type === "odour" ? undefined : stepsBefore(asked) - 1),
          arena: recording.rows.arena(asked),
          stimulus: type as string,
          after_steps: stepsBefore(asked),
          cells: 80,
        };
        const next = await replyOf(
          http.POST("/api/v1/fields", { body, signal: leaving.signal }),
        ).then(
          (map) => ({ overlay: { type: type as StimulusType, map } }),
          (error) => ({ fieldNote: messageOf(error) }),
        );
        if (!leaving.signal.aborted) setField(next);
        await new Promise((resume) => setTimeout(resume, REST_MS));
      }
      isBusy = false;
    }

    catchUp();
    const unsubscribe = feed.subscribe(catchUp);
    return () => {
      leaving.abort();
      unsubscribe();
      setField({});
    };
  }, [recording, feed, type]);

  return field;
}
