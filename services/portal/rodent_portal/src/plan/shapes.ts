import type { Api, Point } from "@/api/types";

const REGION_COLOURS = [
  "#4c78a8",
  "#59a14f",
  "#e49444",
  "#b07aa1",
  "#4fa6a0",
  "#d1615d",
  "#b9a02c",
  "#9c755f",
];

export const regionColour = (region: Api["Region"], index: number): string =>
  region.colour ?? (REGION_COLOURS[index % REGION_COLOURS.length] as string);

export const floorCorners = ({ outline, width, depth }: Api["Arena"]): Point[] =>
  outline ?? [
    [0, 0],
    [width, 0],
    [width, depth],
    [0, depth],
  ];

export function turned([x, z]: Point, [cx, cz]: Point, degrees: number): Point {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [cx + (x - cx) * cos - (z - cz) * sin, cz + (x - cx) * sin + (z - cz) * cos];
}

/** What a region and a trigger's zone have in common. */
export type Shape = Pick<Api["Region"], "rect" | "rotation" | "circle" | "polygon">;

export function regionCorners({ rect, rotation, circle, polygon }: Shape): Point[] {
  if (rect) {
    const [x, z, width, depth] = rect;
    const corners: Point[] = [
      [x, z],
      [x + width, z],
      [x + width, z + depth],
      [x, z + depth],
    ];
    return corners.map((corner) => turned(corner, [x + width / 2, z + depth / 2], rotation));
  }
  if (circle) {
    const [x, z, radius] = circle;
    return Array.from({ length: 72 }, (_, index) => turned([x + radius, z], [x, z], 5 * index));
  }
  return polygon ?? [];
}

export function areaOf(corners: Point[]): number {
  const twice = corners.reduce((sum, [x, z], index) => {
    const [nextX, nextZ] = corners[(index + 1) % corners.length] as Point;
    return sum + x * nextZ - nextX * z;
  }, 0);
  return Math.abs(twice) / 2;
}

export function boundsOf(points: Point[]): { low: Point; high: Point; centre: Point } {
  const [xs, zs] = [points.map(([x]) => x), points.map(([, z]) => z)];
  const low: Point = [Math.min(...xs), Math.min(...zs)];
  const high: Point = [Math.max(...xs), Math.max(...zs)];
  return { low, high, centre: [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2] };
}

export type Line = { start: Point; end: Point };

export const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** How far along a line its nearest point lies, from 0 at its start to 1 at its end. */
export function shareAlong({ start, end }: Line, [x, z]: Point): number {
  const [dx, dz] = [end[0] - start[0], end[1] - start[1]];
  const share = ((x - start[0]) * dx + (z - start[1]) * dz) / (dx * dx + dz * dz || 1);
  return Math.min(Math.max(share, 0), 1);
}

export const pointAlong = ({ start, end }: Line, share: number): Point => [
  start[0] + (end[0] - start[0]) * share,
  start[1] + (end[1] - start[1]) * share,
];

export function doorway(door: Api["Door"], wall: Line): Line {
  const middle = shareAlong(wall, door.position);
  const half = door.width / 2 / (distance(wall.start, wall.end) || 1);
  return {
    start: pointAlong(wall, Math.max(middle - half, 0)),
    end: pointAlong(wall, Math.min(middle + half, 1)),
  };
}

export const lineEnds = ({ start, end }: Line) => ({
  x1: start[0],
  y1: start[1],
  x2: end[0],
  y2: end[1],
});

export const plus = (a: Point, b: Point): Point => [a[0] + b[0], a[1] + b[1]];
export const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1]];
export const times = ([x, z]: Point, factor: number): Point => [x * factor, z * factor];

export const lengthOf = ({ start, end }: Line): number => distance(start, end);

export const angleOf = ({ start, end }: Line): number =>
  (Math.atan2(end[1] - start[1], end[0] - start[0]) * 180) / Math.PI;

export const pointFrom = (start: Point, length: number, degrees: number): Point =>
  turned([start[0] + length, start[1]], start, degrees);

export const nearestOn = (line: Line, point: Point): Point =>
  pointAlong(line, shareAlong(line, point));

export const distanceTo = (line: Line, point: Point): number =>
  distance(nearestOn(line, point), point);

export const sidesOf = (corners: Point[]): Line[] =>
  corners.map((start, index) => ({ start, end: corners[(index + 1) % corners.length] as Point }));

export const isWithin = ([x, z]: Point, { low, high }: { low: Point; high: Point }): boolean =>
  x >= low[0] && x <= high[0] && z >= low[1] && z <= high[1];

export function encloses(corners: Point[], [x, z]: Point): boolean {
  const crossed = sidesOf(corners).filter(
    ({ start: [ax, az], end: [bx, bz] }) =>
      az > z !== bz > z && x < ax + ((z - az) / (bz - az)) * (bx - ax),
  );
  return crossed.length % 2 === 1;
}

/** The rectangle around a line. */
export function cornersAround({ start, end }: Line, thickness: number): Point[] {
  const [dx, dz] = times(minus(end, start), thickness / 2 / (distance(start, end) || 1));
  const aside: Point = [-dz, dx];
  return [plus(start, aside), plus(end, aside), minus(end, aside), minus(start, aside)];
}
