import type { Api, Document, Point } from "@/api/types";
import { withList } from "@/document/sheets";
import { listOf, type Thing } from "@/document/things";
import {
  type Line,
  lengthOf,
  plus,
  pointAlong,
  type Shape,
  shareAlong,
  turned,
} from "@/plan/shapes";
import { centreOf, rectAt, revised, tidied, tidyAngle, withArena } from "./measures";
import { anchorsOf, membersOf } from "./members";

/** A motion that keeps sizes: where it takes each point, and how far it turns. */
export interface Motion {
  carry: (point: Point) => Point;
  degrees: number;
}

export const shift = (by: Point): Motion => ({ carry: (point) => plus(point, by), degrees: 0 });

export const turn = (about: Point, degrees: number): Motion => ({
  carry: (point) => turned(point, about, degrees),
  degrees,
});

/** The mean of the things' anchors. Turning about it leaves it put, so turning back undoes a turn. */
export function pivotOf(document: Document, things: Thing[]): Point {
  const points = anchorsOf(document, things);
  if (points.length === 0) return [0, 0];
  const [x, z] = points.reduce(plus);
  return [x / points.length, z / points.length];
}

/** The nearest place to `at` where a door of this width fits in the wall. */
export function doorPlace(wall: Line, at: Point, width: number): Point {
  const margin = Math.min(width / 2 / lengthOf(wall), 0.5);
  return tidied(pointAlong(wall, Math.min(Math.max(shareAlong(wall, at), margin), 1 - margin)));
}

function carried<One extends Shape>(region: One, { carry, degrees }: Motion): One {
  const { rect, circle, polygon } = region;
  if (rect) {
    const rotation = degrees ? tidyAngle(region.rotation + degrees) : region.rotation;
    return { ...region, rect: rectAt(carry(centreOf(rect)), rect[2], rect[3]), rotation };
  }
  if (circle) return { ...region, circle: [...tidied(carry([circle[0], circle[1]])), circle[2]] };
  return { ...region, polygon: polygon?.map((corner) => tidied(carry(corner))) ?? null };
}

export function withRampEnds(
  bridges: Api["Bridge"][],
  regions: Set<string>,
  carry: Motion["carry"],
) {
  return revised(bridges, (bridge) => {
    const ramps = revised(bridge.ramps, (ramp) =>
      regions.has(ramp.region)
        ? { ...ramp, low_end: tidied(carry(ramp.low_end)), high_end: tidied(carry(ramp.high_end)) }
        : ramp,
    );
    return ramps === bridge.ramps ? bridge : { ...bridge, ramps };
  });
}

/** A door goes with its wall. Without its wall, it slides along it. */
export function moved(document: Document, things: Thing[], motion: Motion): Document {
  const { arena, stimuli, rat } = document;
  const members = membersOf(document, things);
  const carry = (point: Point) => tidied(motion.carry(point));
  const swung = (heading: number) =>
    motion.degrees ? tidyAngle(heading + motion.degrees) : heading;
  const triggers = revised(listOf(document, "trigger"), (trigger) =>
    members.trigger.has(trigger.id) && trigger.zone
      ? { ...trigger, zone: carried(trigger.zone, motion) }
      : trigger,
  );
  return {
    ...withArena(withList(document, "triggers", triggers), {
      regions: revised(arena.regions, (region) =>
        members.region.has(region.id) ? carried(region, motion) : region,
      ),
      walls: revised(arena.walls, (wall) =>
        members.wall.has(wall.id)
          ? { ...wall, start: carry(wall.start), end: carry(wall.end) }
          : wall,
      ),
      doors: revised(arena.doors, (door) => {
        if (!members.door.has(door.id)) return door;
        const at = carry(door.position);
        const still =
          !members.wall.has(door.wall) && arena.walls.find(({ id }) => id === door.wall);
        return { ...door, position: still ? doorPlace(still, at, door.width) : at };
      }),
      bridges: withRampEnds(arena.bridges, members.region, motion.carry),
      entry_points: revised(listOf(document, "entry"), (entry) => {
        if (!members.entry.has(entry.id)) return entry;
        const heading = entry.heading === null ? null : swung(entry.heading);
        return { ...entry, position: carry(entry.position), heading };
      }),
    }),
    stimuli: revised(stimuli, (source) =>
      members.source.has(source.id) ? { ...source, position: carry(source.position) } : source,
    ),
    rat:
      members.rat.size > 0 ? { ...rat, start: carry(rat.start), heading: swung(rat.heading) } : rat,
  };
}
