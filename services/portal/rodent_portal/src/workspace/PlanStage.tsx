import { dequal } from "dequal";
import { useMemo, useRef } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { Document } from "@/api/types";
import { viewOf } from "@/document/arenas";
import { FieldLayer } from "@/fields/FieldLayer";
import { Arena } from "@/plan/layers";
import { Viewport } from "@/plan/Viewport";
import { type Feed, type StageProps, useArenaNow } from "./feed";
import classes from "./Workspace.module.css";

const TRAIL_POINTS = 3000;

/** The run from above, which needs no WebGL. */
export function PlanStage({ document, feed, overlay }: StageProps) {
  const arena = useArenaNow(feed);
  const view = viewOf(document, arena);
  return (
    <Viewport key={arena} label="The run on the plan" floor={view.arena}>
      <ArenaNow
        document={view}
        feed={feed}
        overlay={overlay?.map.arena === arena ? overlay : undefined}
      />
    </Viewport>
  );
}

function ArenaNow({ document, feed, overlay }: StageProps) {
  const { moment, trail } = useStore(feed);
  const rat = {
    ...document.rat,
    start: [moment.x, moment.z],
    heading: moment.heading,
  } satisfies Document["rat"];
  const recent = Array.from(
    { length: Math.min(trail.count - trail.first, TRAIL_POINTS) },
    (_, back) => {
      const index = trail.count - 1 - back;
      return `${trail.x[index]?.toFixed(1)},${trail.z[index]?.toFixed(1)}`;
    },
  );
  return (
    <Arena document={useWorldNow(document, feed)} rat={moment.isLost ? null : rat}>
      {overlay && <FieldLayer {...overlay} arena={document.arena} />}
      <polyline className={classes.trail} points={recent.join(" ")} />
    </Arena>
  );
}

/** The document with its doors and sources as they now are; the same object until one changes. */
function useWorldNow(document: Document, feed: Feed): Document {
  const doors = useStore(
    feed,
    useShallow(({ moment }) => moment.doors),
  );
  const { sources } = feed.getState().moment;
  const placed = document.stimuli.map((source) => ({
    ...source,
    position: sources[source.id]?.position ?? source.position,
    enabled: sources[source.id]?.active ?? false,
  }));
  const last = useRef(placed);
  if (!dequal(last.current, placed)) last.current = placed;
  const stimuli = last.current;
  return useMemo(() => {
    const now = document.arena.doors.map((door) => ({
      ...door,
      open: doors[door.id] ?? door.open,
    }));
    return { ...document, stimuli, arena: { ...document.arena, doors: now } };
  }, [document, doors, stimuli]);
}
