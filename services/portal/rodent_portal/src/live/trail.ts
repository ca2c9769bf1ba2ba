import type { Api } from "@/api/types";
import type { Trail } from "@/workspace/feed";

const MOST_POINTS = 120_000;

export const emptyTrail = (room = MOST_POINTS): Trail => ({
  x: new Float32Array(room),
  z: new Float32Array(room),
  elevation: new Float32Array(room),
  count: 0,
  first: 0,
});

function newerHalf(trail: Trail): Trail {
  const [kept, first] = [emptyTrail(trail.x.length), Math.ceil(trail.count / 2)];
  for (const axis of ["x", "z", "elevation"] as const)
    kept[axis].set(trail[axis].subarray(first, trail.count));
  return { ...kept, count: trail.count - first, first: Math.max(trail.first - first, 0) };
}

/** A trail that is full forgets its older half, so that a long run takes no more memory. */
export function extended(before: Trail, points: Api["Frame"]["trail"], jumped = false): Trail {
  let trail = { ...before, first: jumped ? before.count : before.first };
  for (const [x, z, elevation] of points) {
    if (trail.count === trail.x.length) trail = newerHalf(trail);
    const at = trail.count++;
    [trail.x[at], trail.z[at], trail.elevation[at]] = [x, z, elevation];
  }
  return trail;
}
