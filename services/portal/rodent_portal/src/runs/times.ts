import type { Rows } from "./recording";

/** How many of `count` ordered things come before the first that fails the test. */
export function countWhile(count: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The last row at or before a time. */
export const rowAt = ({ time }: Rows, seconds: number): number =>
  Math.max(countWhile(time.length, (row) => (time[row] as number) <= seconds) - 1, 0);

/** Each stretch in which the animal was lost: its first row, and the row after its last. */
export function gapsOf({ tracked }: Rows): [number, number][] {
  const gaps: [number, number][] = [];
  if (!tracked) return gaps;
  for (let from = tracked.indexOf(0); from >= 0; ) {
    const to = tracked.indexOf(1, from);
    gaps.push([from, to < 0 ? tracked.length : to]);
    from = to < 0 ? -1 : tracked.indexOf(0, to);
  }
  return gaps;
}
