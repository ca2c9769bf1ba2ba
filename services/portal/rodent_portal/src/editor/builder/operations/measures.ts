import type { Api, Point } from "@/api/types";
import { type Sheet, withList } from "@/document/sheets";
import type { Thing } from "@/document/things";
import { boundsOf } from "@/plan/shapes";

export type Rect = [number, number, number, number];

/** A changed sheet or document, and what to select in it. */
export interface Outcome {
  document: Sheet;
  selection?: Thing[];
}

/** To a hundredth of a millimetre: far finer than the gap at which regions stop meeting. */
export const tidy = (value: number): number => Math.round(value * 1000) / 1000 + 0;

export const tidied = <Values extends number[]>(values: [...Values]): Values =>
  values.map(tidy) as Values;

/** The same direction, above -180 and up to 180. */
export const tidyAngle = (degrees: number): number =>
  tidy(degrees - 360 * Math.ceil((tidy(degrees) - 180) / 360));

export function rectAround(points: Point[]): Rect {
  const { low, high } = boundsOf(points);
  return tidied([low[0], low[1], high[0] - low[0], high[1] - low[1]]);
}

export const centreOf = ([x, z, width, depth]: Rect): Point => [x + width / 2, z + depth / 2];

export const rectAt = ([x, z]: Point, width: number, depth: number): Rect =>
  tidied([x - width / 2, z - depth / 2, width, depth]);

/** The first item with the lowest score, if that is below `limit`. */
export function least<Item>(items: Item[], score: (item: Item) => number, limit = Infinity) {
  let best: Item | undefined;
  let lowest = limit;
  for (const item of items) {
    const value = score(item);
    if (value < lowest) [best, lowest] = [item, value];
  }
  return best;
}

export function withArena(sheet: Sheet, changes: Partial<Api["Arena"]>): Sheet {
  const arena = { ...sheet.arena, ...changes };
  return { ...sheet, arena: withList(arena, "entry_points", arena.entry_points ?? []) };
}

/** Like `map`, but the list stays the same object where no item changes, so it is not drawn again. */
export function revised<Item>(items: Item[], revise: (item: Item) => Item): Item[] {
  const next = items.map(revise);
  return next.every((item, index) => item === items[index]) ? items : next;
}
