import type { Document, Point } from "@/api/types";
import type { Thing } from "@/document/things";
import {
  distance,
  distanceTo,
  floorCorners,
  type Line,
  nearestOn,
  regionCorners,
  sidesOf,
} from "@/plan/shapes";
import { least, tidied, tidy } from "./measures";
import { membersOf } from "./members";

export interface Targets {
  points: Point[];
  lines: Line[];
}

/** Wall ends, corners, walls and the floor's edge, without the things that are being moved. */
export function targetsIn(document: Document, moving: Thing[] = []): Targets {
  const { arena } = document;
  const left = membersOf(document, moving);
  const walls = arena.walls.filter(({ id }) => !left.wall.has(id));
  const regions = arena.regions.filter(({ id, circle }) => !circle && !left.region.has(id));
  const floor = floorCorners(arena);
  return {
    points: [
      ...walls.flatMap(({ start, end }) => [start, end]),
      ...floor,
      ...regions.flatMap(regionCorners),
    ],
    lines: [...walls, ...sidesOf(floor)],
  };
}

export const toStep = (value: number, step: number): number =>
  tidy(Math.round(value / step) * step);

export const toGrid = ([x, z]: Point, grid: number): Point => [toStep(x, grid), toStep(z, grid)];

/** A target's point within reach wins, then its line, then the grid. */
export function snapped(at: Point, { points, lines }: Targets, grid: number, reach: number): Point {
  const point = least(points, (target) => distance(target, at), reach);
  if (point) return tidied(point);
  const line = least(lines, (target) => distanceTo(target, at), reach);
  return line ? tidied(nearestOn(line, toGrid(at, grid))) : toGrid(at, grid);
}
