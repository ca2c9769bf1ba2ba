import type { Point } from "@/api/types";
import { boundsOf } from "@/plan/shapes";

export type Corners = [Point, Point, Point, Point];
export const CORNERS = ["Top left", "Top right", "Bottom right", "Bottom left"];

/** A rectangle around some points, in the order of `CORNERS`. */
export function cornersAround(points: Point[], yUp: boolean): Corners {
  const { low, high } = boundsOf(
    points.length > 1
      ? points
      : [
          [0, 0],
          [100, 100],
        ],
  );
  // A straight path has no width, and its corners would lie on each other.
  const side = Math.max(high[0] - low[0], high[1] - low[1]);
  const [left, right] = [low[0], Math.max(high[0], low[0] + side / 10)];
  const across = [low[1], Math.max(high[1], low[1] + side / 10)];
  const [top, bottom] = (yUp ? across.toReversed() : across) as Point;
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ].map((corner) => rounded(corner as Point, side)) as Corners;
}

/** To about a thousandth of the picture's side, which is finer than a pointer can mark. */
export function rounded(point: Point, side: number): Point {
  const decimals = Math.min(Math.max(3 - Math.floor(Math.log10(side || 1)), 0), 10);
  return point.map((value) => Number(value.toFixed(decimals))) as Point;
}

export const movedCorner = (corners: Corners, index: number, point: Point) => ({
  corners: corners.with(index, point) as Corners,
});
