import { useElementSize } from "@mantine/hooks";
import { useMemo } from "react";
import type { Document, Point } from "@/api/types";
import { viewOf } from "@/document/arenas";
import { Arena } from "@/plan/layers";
import plan from "@/plan/Plan.module.css";
import { type View, ViewContext } from "@/plan/view";
import { usePicture } from "@/ui/usePicture";
import { eventsOf } from "@/workspace/events";
import type { Recording } from "../recording";
import classes from "./Results.module.css";

const MARGIN_PIXELS = 14;
const TALLEST_PIXELS = 460;

interface RunMapProps {
  label: string;
  recording: Recording;
  /** The id of the arena to show. */
  arena: string;
  /** Paints the arena's rectangle. It is called again whenever it changes, so memoise it. */
  paint: () => HTMLCanvasElement;
  /** Whether its pixels are cells. They keep sharp edges, and no mark of the protocol hides them. */
  cells?: boolean;
}

/** A picture on the floor of a run's plan, with a ring at the start and the rat at the end. */
export function RunMap({ label, recording, arena, paint, cells }: RunMapProps) {
  const { ref, width: room } = useElementSize();
  const document = useMemo(() => {
    const whole = withDoorsEverOpen(recording, arena);
    return cells ? { ...whole, triggers: [], arena: { ...whole.arena, entry_points: [] } } : whole;
  }, [recording, arena, cells]);
  const picture = usePicture(paint);
  const { width, depth } = document.arena;
  const pixel = Math.max(width / Math.max(room - 2 * MARGIN_PIXELS, 100), depth / TALLEST_PIXELS);
  const view = useMemo<View>(() => ({ pixel, toFloor: () => [0, 0] }), [pixel]);
  const margin = MARGIN_PIXELS * pixel;
  const { x, z, heading } = recording.rows;
  const [beginsHere, endsHere] = [0, x.length - 1].map(
    (step) => recording.rows.arena(step) === arena,
  );
  const rat = {
    ...document.rat,
    start: [x.at(-1), z.at(-1)] as Point,
    heading: heading.at(-1) ?? 0,
  };
  return (
    <div ref={ref} style={{ height: depth / pixel + 2 * MARGIN_PIXELS }}>
      <svg
        role="img"
        aria-label={label}
        data-cells={cells}
        className={`${plan.plan} ${classes.map}`}
        viewBox={`${-margin} ${-margin} ${width + 2 * margin} ${depth + 2 * margin}`}
      >
        <ViewContext value={view}>
          <Arena document={document} rat={endsHere ? rat : null}>
            <image
              href={picture}
              width={width}
              height={depth}
              preserveAspectRatio="none"
              imageRendering={cells ? "pixelated" : undefined}
            />
            {!cells && (
              <g className={classes.discs}>
                {beginsHere && (
                  <circle cx={x[0]} cy={z[0]} r={6 * pixel} strokeWidth={2.5 * pixel} />
                )}
                {endsHere && (
                  <circle
                    cx={rat.start[0]}
                    cy={rat.start[1]}
                    r={2.1 * Math.max(rat.radius, 7 * pixel)}
                    strokeWidth={pixel}
                    opacity={0.8}
                  />
                )}
              </g>
            )}
          </Arena>
        </ViewContext>
      </svg>
    </div>
  );
}

/** Otherwise a path would seem to pass through a door that is shut. */
function withDoorsEverOpen(recording: Recording, arena: string): Document {
  const document = viewOf(recording.document, arena);
  const openings = eventsOf(recording).filter(({ type, open }) => type === "door" && open);
  const opened = new Set(openings.map(({ id }) => id));
  const doors = document.arena.doors.map((door) => ({
    ...door,
    open: door.open || opened.has(door.id),
  }));
  return { ...document, arena: { ...document.arena, doors } };
}
