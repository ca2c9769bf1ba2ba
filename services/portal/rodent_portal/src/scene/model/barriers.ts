import type { Vector2, Vector3 } from "three";
import type { Api } from "@/api/types";
import { around, flat, grown, outwards, tidy } from "./shapes";

export const OUTER_THICKNESS = 1.6;
/** A barrier of no height is drawn as a line on the floor. */
export const MARKING = 0.15;

/** A wall or a door, as it stands. */
export interface Barrier {
  /** Its place in the geometry's solids. */
  solid: number;
  footprint: Vector2[];
  from: Vector2;
  to: Vector2;
  height: number;
  /** For an outer wall, the way out of the arena. */
  out?: Vector2;
}

export function barriersOf({ solids, floor }: Api["Geometry"], kinds: string[]): Barrier[] {
  const inner = tidy(floor);
  const outer = around(grown(inner, OUTER_THICKNESS));
  const faces = around(inner);
  let outerCount = 0;
  return solids.flatMap(({ kind, corners, height }, solid): Barrier[] => {
    if (!kinds.includes(kind)) return [];
    if (kind === "outer") {
      // They are all alike, so it does not matter which of them is given which side of the floor.
      const [face, back] = [faces[outerCount], outer[outerCount++]];
      if (!face || !back) return [];
      const [from, to] = face;
      return [{ solid, height, from, to, footprint: [...back, to, from], out: outwards(from, to) }];
    }
    const footprint = flat(corners);
    const [a, b, c, d] = footprint as [Vector2, Vector2, Vector2, Vector2];
    return [{ solid, height, footprint, from: a.clone().lerp(d, 0.5), to: b.clone().lerp(c, 0.5) }];
  });
}

/** How high something must be, above a point, to be seen over a barrier that reaches `top`. */
export function heightToClear(
  { from, to }: Barrier,
  top: number,
  eye: Vector3,
  aim: Vector3,
  margin = 0,
): number {
  const [wallX, wallZ, rayX, rayZ] = [to.x - from.x, to.y - from.y, eye.x - aim.x, eye.z - aim.z];
  const [gapX, gapZ] = [from.x - aim.x, from.y - aim.z];
  const cross = rayX * wallZ - rayZ * wallX;
  const towardsEye = (gapX * wallZ - gapZ * wallX) / cross;
  const alongWall = (gapX * rayZ - gapZ * rayX) / cross;
  const isBetween =
    towardsEye > 0 &&
    towardsEye < 1 &&
    Math.abs(alongWall - 0.5) < 0.5 + margin / from.distanceTo(to);
  return isBetween ? Math.max((top - towardsEye * eye.y) / (1 - towardsEye), 0) : 0;
}

/** A camera's view of the rat, which walls make way for. */
export interface Sight {
  eye: Vector3;
  rat: Vector3;
  margin: number;
}

export function isInTheWay(barrier: Barrier, { eye, rat, margin }: Sight): boolean {
  const { out, from, height } = barrier;
  const outside = out ? out.x * (eye.x - from.x) + out.y * (eye.z - from.y) : 0;
  return outside > 0.1 * eye.y || heightToClear(barrier, height + margin, eye, rat, margin) > rat.y;
}

export const approach = (value: number, goal: number, most: number): number =>
  Math.abs(goal - value) <= most ? goal : value + Math.sign(goal - value) * most;
