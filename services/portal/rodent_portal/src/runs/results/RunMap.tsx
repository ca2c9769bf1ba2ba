import { useMemo } from "react";
import type { Document, Point } from "@/api/types";
import { viewOf } from "@/document/arenas";
import { eventsOf } from "@/workspace/events";
import type { Recording } from "../recording";
import { FloorMap, type FloorMapProps } from "./FloorMap";
import classes from "./Results.module.css";

interface RunMapProps extends Pick<FloorMapProps, "label" | "paint" | "cells"> {
  recording: Recording;
  /** The id of the arena to show. */
  arena: string;
}

/** A picture on the floor of a run's plan, with a ring at the start and the rat at the end. */
export function RunMap({ recording, arena, ...map }: RunMapProps) {
  const document = useMemo(() => withDoorsEverOpen(recording, arena), [recording, arena]);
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
    <FloorMap {...map} document={document} rat={endsHere ? rat : undefined}>
      {(pixel) =>
        !map.cells && (
          <g className={classes.discs}>
            {beginsHere && <circle cx={x[0]} cy={z[0]} r={6 * pixel} strokeWidth={2.5 * pixel} />}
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
        )
      }
    </FloorMap>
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
