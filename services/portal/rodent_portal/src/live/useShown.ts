import { dequal } from "dequal";
import { produce } from "immer";
import { useEffect, useLayoutEffect, useMemo, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Document } from "@/api/types";
import { listOf } from "@/document/things";
import { useInspection } from "@/editor/checks/inspection";
import { useDraft } from "@/editor/context";
import { useFieldMap } from "@/editor/setup/useFieldMap";
import type { StimulusType } from "@/fields/paint";
import { atTheStart } from "@/workspace/feed";
import { useLive, useLiveSession } from "./context";

/** The draft as it was when it last passed its checks. */
function useSoundDraft(): Document {
  const { checked, report } = useInspection();
  const [sound, setSound] = useState(useDraft(({ saved }) => saved.document));
  if (report?.ok && checked && !dequal(checked, sound)) setSound(checked);
  return sound;
}

/** The run's own document, or before a run the draft, in the draft's colours and materials. */
export function useShownDocument(): Document {
  const { feed } = useLiveSession();
  const [sound, running] = [useSoundDraft(), useLive(({ subject }) => subject?.document)];
  const regions = useDraft(useShallow(({ document }) => listOf(document, "region")));
  const base = running ?? sound;
  useLayoutEffect(() => {
    if (!running) feed.setState(atTheStart(sound));
  }, [feed, running, sound]);
  return useMemo(() => {
    const drafted = new Map(regions.map((region) => [region.id, region]));
    return produce(base, (shown) => {
      for (const region of listOf(shown, "region")) {
        const { colour, material } = drafted.get(region.id) ?? region;
        Object.assign(region, { colour, material });
      }
    });
  }, [base, regions]);
}

/** The workspace's overlay: from the run, or before one from the draft. */
export function useShownField(document: Document) {
  const session = useLiveSession();
  const [chosen, onField] = useState<StimulusType>();
  const field = document.stimuli.some(({ type }) => type === chosen) ? chosen : undefined;
  const hasRun = useLive(({ run }) => run !== undefined);
  const isAttached = useLive(({ link }) => link === "attached");
  const drafted = useFieldMap(field && !hasRun ? { type: field } : undefined, 0);
  const sent = useLive(({ map }) => map);

  // Each new socket begins without an overlay.
  useEffect(() => {
    if (isAttached) session.ask({ type: "overlay", stimulus: field ?? null });
  }, [session, isAttached, field]);

  const map = hasRun ? sent : drafted.map;
  const overlay = useMemo(
    () => (field && map?.stimulus === field ? { type: field, map } : undefined),
    [field, map],
  );
  return { field, onField, overlay, fieldNote: drafted.note };
}
