import type { Document } from "@/api/types";
import type { RunEvent } from "@/workspace/events";
import { atTheStart, type Showing } from "@/workspace/feed";
import type { Rows } from "../recording";
import { countWhile, gapsOf } from "../times";

/** How many of the ordered events a row shows: an event at step k is first seen in row k + 1. */
export function eventsShownAt(events: RunEvent[], step: number): number {
  return countWhile(events.length, (index) => (events[index] as RunEvent).step < step);
}

/** The row in which the last of the events that `step` shows was first seen, or 0. */
export const rowOfLast = (events: RunEvent[], step: number): number =>
  (events[eventsShownAt(events, step) - 1]?.step ?? -1) + 1;

/**
 * Door and source events as `changes`, which play a run's apparatus back without its rat. Those of
 * one step are merged; with `at`, all are, and only their outcome is kept.
 */
export function asChanges(events: RunEvent[], at?: number) {
  type Switched = Pick<RunEvent, "active" | "position">;
  const changes: Record<
    number,
    { doors: Record<string, unknown>; stimuli: Record<string, Switched> }
  > = {};
  for (const { step, type, id, open, active, position } of events) {
    if (id === null || (type !== "door" && type !== "source")) continue;
    const change = changes[at ?? step] ?? { doors: {}, stimuli: {} };
    const before = change.stimuli[id];
    if (type === "door") change.doors[id] = open;
    else
      change.stimuli[id] = {
        active: active ?? before?.active,
        position: position ?? before?.position,
      };
    changes[at ?? step] = change;
  }
  return changes;
}

function worldAfter(document: Document, events: RunEvent[]) {
  const { doors, sources } = atTheStart(document).moment;
  for (const { type, id, open, active, position } of events) {
    const source = type === "source" && sources[id as string];
    if (type === "door") doors[id as string] = open as boolean;
    if (source)
      Object.assign(source, {
        active: active ?? source.active,
        position: position ?? source.position,
      });
  }
  return { doors, sources, count: events.length };
}

/** Returns what the recording shows at any step. */
export function reader(document: Document, events: RunEvent[], rows: Rows) {
  let world = worldAfter(document, []);
  const { x, z, elevation, heading, exposures } = rows;
  const jumps = events.filter(({ type }) => type === "passage");
  const gaps = gapsOf(rows);
  return (step: number): Showing => {
    const count = eventsShownAt(events, step);
    if (count !== world.count) world = worldAfter(document, events.slice(0, count));
    const sensed = Object.entries(world.sources).map(([id, source]) => [
      id,
      { ...source, exposure: exposures[id]?.[step] ?? 0 },
    ]);
    const begun = countWhile(gaps.length, (index) => (gaps[index]?.[0] as number) <= step);
    const found = gaps[begun - 1]?.[1] ?? 0;
    const first = Math.max(rowOfLast(jumps, step), Math.min(found, step + 1));
    return {
      trail: { x, z, elevation, count: step + 1, first },
      moment: {
        step,
        time: rows.time[step] as number,
        isLost: step < found,
        arena: rows.arena(step),
        x: x[step] as number,
        z: z[step] as number,
        elevation: elevation[step] as number,
        heading: heading[step] as number,
        region: rows.region(step),
        dominant_source: rows.dominantSource(step),
        doors: world.doors,
        sources: Object.fromEntries(sensed),
      },
    };
  };
}
