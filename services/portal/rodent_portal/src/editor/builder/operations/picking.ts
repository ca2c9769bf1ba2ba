import type { Document, Point } from "@/api/types";
import type { Kind, Thing } from "@/document/things";
import { areaOf, boundsOf, distance, distanceTo, encloses, isWithin, sidesOf } from "@/plan/shapes";
import { BADGE_PIXELS, triggerBadges } from "@/plan/triggers";
import { least } from "./measures";
import { type Footprint, footprintsOf } from "./members";

/** From the top down, with how many pixels from each a press may miss by. */
const REACH: [Kind, number][] = [
  ["rat", 12],
  ["source", 12],
  ["entry", 10],
  ["door", 6],
  ["wall", 6],
];

const thingOf = ({ kind, id }: Thing): Thing => ({ kind, id });

export const gapTo = (corners: Point[], at: Point): number =>
  encloses(corners, at) ? 0 : Math.min(...sidesOf(corners).map((side) => distanceTo(side, at)));

export function thingUnder(footprints: Footprint[], at: Point, pixel: number): Thing | undefined {
  const ofKind = (kind: Kind) => footprints.filter((footprint) => footprint.kind === kind);
  for (const [kind, pixels] of REACH) {
    const near = least(ofKind(kind), ({ corners }) => gapTo(corners, at), pixels * pixel);
    if (near) return thingOf(near);
  }
  const around = [...ofKind("region"), ...ofKind("trigger")].filter(({ corners }) =>
    encloses(corners, at),
  );
  const smallest = least(around, ({ corners }) => areaOf(corners));
  return smallest && thingOf(smallest);
}

/** A badge is the one way to a trigger that covers just what a region does. */
export function badgeUnder(document: Document, at: Point, pixel: number): Thing | undefined {
  const badges = triggerBadges(document, pixel);
  const near = least(badges, (badge) => distance(badge.at, at), BADGE_PIXELS * pixel);
  return near && { kind: "trigger", id: near.trigger.id };
}

/** The things that lie wholly in the box between two corners. */
export function thingsBetween(document: Document, from: Point, to: Point): Thing[] {
  const box = boundsOf([from, to]);
  return footprintsOf(document)
    .filter(({ kind, corners, anchors }) =>
      (kind === "wall" ? anchors : corners).every((point) => isWithin(point, box)),
    )
    .map(thingOf);
}

export function wallUnder({ arena }: Document, at: Point, reach: number) {
  return least(arena.walls, (wall) => distanceTo(wall, at) - wall.thickness / 2, reach);
}
