import type { Api, Document, Point } from "@/api/types";
import { find } from "@/document/things";
import {
  boundsOf,
  type Line,
  lengthOf,
  minus,
  pointAlong,
  pointFrom,
  regionCorners,
  type Shape,
  shareAlong,
  turned,
} from "@/plan/shapes";
import {
  centreOf,
  least,
  type Rect,
  rectAround,
  rectAt,
  revised,
  tidied,
  tidy,
  withArena,
} from "./measures";
import { doorPlace, moved, shift, turn, withRampEnds } from "./moving";
import { gapTo } from "./picking";

const ROUND_CORNERS = 72;

/** Its doors keep their share of the way along it. One that filled it, or no longer fits, fills it. */
export function withWallEnds(document: Document, id: string, ends: Partial<Line>): Document {
  const before = find(document, "wall", id);
  if (!before) return document;
  const wall = {
    ...before,
    start: tidied(ends.start ?? before.start),
    end: tidied(ends.end ?? before.end),
  };
  const length = tidy(lengthOf(wall));
  return withArena(document, {
    walls: revised(document.arena.walls, (other) => (other === before ? wall : other)),
    doors: revised(document.arena.doors, (door) => {
      if (door.wall !== id || length === 0) return door;
      const width = door.width >= tidy(lengthOf(before)) ? length : Math.min(door.width, length);
      const at = pointAlong(wall, shareAlong(before, door.position));
      return { ...door, width, position: doorPlace(wall, at, width) };
    }),
  });
}

export function withDoor(document: Document, id: string, changes: Partial<Api["Door"]>): Document {
  return withArena(document, {
    doors: revised(document.arena.doors, (before) => {
      if (before.id !== id) return before;
      const door = { ...before, ...changes };
      const wall = find(document, "wall", door.wall);
      return wall ? { ...door, position: doorPlace(wall, door.position, door.width) } : door;
    }),
  });
}

/** Takes each point of one region's box to the like point of another's. */
function stretch(from: Api["Region"], to: Api["Region"]) {
  const boxOf = (region: Api["Region"]) => region.rect ?? rectAround(regionCorners(region));
  const [was, is] = [boxOf(from), boxOf(to)];
  return (point: Point): Point => {
    const [x, z] = turned(point, centreOf(was), -from.rotation);
    const [across, down] = [(x - was[0]) / (was[2] || 1), (z - was[1]) / (was[3] || 1)];
    return turned([is[0] + across * is[2], is[1] + down * is[3]], centreOf(is), to.rotation);
  };
}

/** A ramp's ends keep their places in it, and a deck's ramps follow the side that they meet. */
export function withShape(document: Document, id: string, shape: Partial<Shape>): Document {
  const { regions, bridges } = document.arena;
  const before = find(document, "region", id);
  if (!before) return document;
  const region = { ...before, ...shape };
  const carry = stretch(before, region);
  let next = withArena(document, {
    regions: revised(regions, (other) => (other === before ? region : other)),
    bridges: withRampEnds(bridges, new Set([id]), carry),
  });
  if (region.polygon) return next; // one corner moves, and the other sides stay put
  for (const bridge of bridges.filter(({ deck }) => deck.includes(id))) {
    const decks = regions.filter((deck) => bridge.deck.includes(deck.id));
    for (const { region: slope, high_end: top } of bridge.ramps) {
      if (least(decks, (deck) => gapTo(regionCorners(deck), top)) !== before) continue;
      const swing = turn(top, region.rotation - before.rotation);
      const slide = shift(minus(carry(top), top));
      next = moved(next, [{ kind: "region", id: slope }], {
        carry: (point) => slide.carry(swing.carry(point)),
        degrees: swing.degrees,
      });
    }
  }
  return next;
}

/** Drags a corner or a side of a turned rectangle, with the opposite one fixed. `grip` is -1, 0 or 1 on each axis. */
export function stretchedRect(rect: Rect, rotation: number, grip: Point, to: Point): Rect {
  const centre = centreOf(rect);
  const local = turned(to, centre, -rotation);
  const corner = (sign: number): Point => [
    centre[0] + (sign * (grip[0] || 1) * rect[2]) / 2,
    centre[1] + (sign * (grip[1] || 1) * rect[3]) / 2,
  ];
  const [x, z] = corner(1);
  const box = boundsOf([corner(-1), [grip[0] ? local[0] : x, grip[1] ? local[1] : z]]);
  return rectAt(turned(box.centre, centre, rotation), ...minus(box.high, box.low));
}

/** The circle, or oval, that fills a floor. */
export function roundOutline({ width, depth }: { width: number; depth: number }): Point[] {
  return Array.from({ length: ROUND_CORNERS }, (_, index) => {
    const [x, z] = pointFrom([0.5, 0.5], 0.5, (index * 360) / ROUND_CORNERS);
    return onFloor({ width, depth }, [x * width, z * depth]);
  });
}

export function outlineKind(arena: Api["Arena"]): "rectangle" | "circle" | "polygon" {
  if (!arena.outline) return "rectangle";
  const { width, depth, outline } = arena;
  const onTheRim = ([x, z]: Point) =>
    Math.abs(Math.hypot(x / width - 0.5, z / depth - 0.5) - 0.5) < 0.002;
  return outline.length >= 24 && outline.every(onTheRim) ? "circle" : "polygon";
}

function onFloor({ width, depth }: { width: number; depth: number }, [x, z]: Point): Point {
  return [Math.min(Math.max(tidy(x), 0), width), Math.min(Math.max(tidy(z), 0), depth)];
}

/** The outline stretches with the floor. What stands on it stays where it is. */
export function withFloorSize(document: Document, size: { width?: number; depth?: number }) {
  const { width, depth, outline } = document.arena;
  const floor = { width, depth, ...size };
  const stretched = outline?.map(([x, z]) =>
    onFloor(floor, [(x * floor.width) / width, (z * floor.depth) / depth]),
  );
  return withArena(document, { ...floor, outline: stretched ?? null });
}

export const withOutline = (document: Document, corners: Point[]): Document =>
  withArena(document, { outline: corners.map((corner) => onFloor(document.arena, corner)) });
