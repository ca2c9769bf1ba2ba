import type { Document, Point } from "@/api/types";
import type { Thing } from "@/document/things";
import { angleOf, type Line, lengthOf, pointFrom } from "@/plan/shapes";
import { formatNumber } from "@/ui/format";
import { type Rect, tidied, tidyAngle } from "../operations/measures";
import { snapped, targetsIn, toGrid, toStep } from "../operations/snapping";
import type { Sketch } from "../store";

const SNAP_PIXELS = 8;
const FREE_STEP_CM = 0.1;
export const ANGLE_STEP = 15;

export interface Pointer {
  at: Point;
  pixel: number;
  shift: boolean;
  /** Undefined while snapping is off or suspended. */
  grid?: number;
}

export interface Gesture {
  /** Its name in the undo history. */
  label: string;
  drag: (pointer: Pointer) => Sketch;
  /** What becomes of the last sketch of a drag. By default it goes into the draft. */
  drop?: (sketch: Sketch) => void;
  /** What a press does that never became a drag. */
  click?: () => void;
}

export const stepOf = (pointer: Pointer): number => pointer.grid ?? FREE_STEP_CM;

export function snapperFor(document: Document, moving?: Thing[]) {
  const targets = targetsIn(document, moving);
  return ({ at, grid, pixel }: Pointer): Point =>
    grid ? snapped(at, targets, grid, SNAP_PIXELS * pixel) : toGrid(at, FREE_STEP_CM);
}

/** The far end of a line from `start`, at a whole step of angle and of length. */
export function steppedEnd(start: Point, pointer: Pointer): Point {
  const line = { start, end: pointer.at };
  const length = toStep(lengthOf(line), stepOf(pointer));
  return tidied(pointFrom(start, length, toStep(angleOf(line), ANGLE_STEP)));
}

export const inCm = (length: number): string => `${formatNumber(length, 1)} cm`;

export const inDegrees = (angle: number): string => `${formatNumber(tidyAngle(angle), 1)}°`;

export const rectReadout = ([, , width, depth]: Rect): string =>
  `${formatNumber(width, 1)} × ${inCm(depth)}`;

export const lineReadout = (line: Line): string =>
  `${inCm(lengthOf(line))}, ${inDegrees(angleOf(line))}`;

export const pointReadout = ([x, z]: Point): string => `x ${formatNumber(x, 1)}, z ${inCm(z)}`;
