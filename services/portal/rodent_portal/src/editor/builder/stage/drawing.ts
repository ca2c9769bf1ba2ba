import type { Point } from "@/api/types";
import {
  angleOf,
  areaOf,
  distance,
  lengthOf,
  minus,
  nearestOn,
  plus,
  pointAlong,
} from "@/plan/shapes";
import { notifyFailed } from "@/ui/notify";
import type { Editor } from "../../context";
import { shownSheet } from "../../draft";
import { commit } from "../access";
import { addBridge, addDoor, addRegion, addWall } from "../operations/adding";
import { type Rect, rectAround, tidy, tidyAngle } from "../operations/measures";
import { footprintsOf } from "../operations/members";
import { thingUnder, wallUnder } from "../operations/picking";
import { addEntry, addTrigger } from "../operations/protocol";
import { addRamp, decksOf, slopeThrough } from "../operations/ramps";
import { toGrid, toStep } from "../operations/snapping";
import { AT_REST, type Sketch, useBuilder } from "../store";
import type { DrawingTool } from "../tools";
import { drawingPassage } from "./passages";
import {
  ANGLE_STEP,
  type Gesture,
  inCm,
  inDegrees,
  lineReadout,
  type Pointer,
  pointReadout,
  rectReadout,
  snapperFor,
  stepOf,
  steppedEnd,
} from "./pointer";

const WALL_REACH_PIXELS = 14;
const CLOSING_PIXELS = 8;

function squared(from: Point, to: Point): Point {
  const [across, down] = minus(to, from);
  const side = Math.max(Math.abs(across), Math.abs(down));
  return plus(from, [across < 0 ? -side : side, down < 0 ? -side : side]);
}

/** Ends a polygon or a run of walls. */
export function finishCorners(editor: Editor) {
  const { tool, corners: polygon } = useBuilder.getState();
  useBuilder.setState(AT_REST);
  if (tool !== "polygon") return;
  if (areaOf(polygon) === 0)
    return notifyFailed("A polygon needs three corners around some floor.");
  const document = shownSheet(editor.draft.getState());
  commit(editor, "Draw a polygon", addRegion(editor.reference, document, { polygon }));
}

/** What a press here begins, with `hover` to show before the press. */
export function drawing(
  editor: Editor,
  tool: DrawingTool,
  press: Pointer,
): Gesture & { hover: Sketch } {
  const { reference } = editor;
  const document = shownSheet(editor.draft.getState());
  const { corners } = useBuilder.getState();
  const snap = snapperFor(document);
  const last = corners.at(-1);
  const aim = (start: Point | undefined, pointer: Pointer) =>
    start && pointer.shift ? steppedEnd(start, pointer) : snap(pointer);
  const from = aim(last, press);
  const label = `Draw a ${tool}`;
  const hover = {
    at: from,
    readout: last ? lineReadout({ start: last, end: from }) : pointReadout(from),
  };
  const isAt = (corner?: Point) =>
    corner &&
    (distance(corner, from) === 0 || distance(corner, press.at) < CLOSING_PIXELS * press.pixel);

  const boxed = (add: (rect: Rect) => Sketch) => (pointer: Pointer) => {
    const at = pointer.shift ? squared(from, snap(pointer)) : snap(pointer);
    const rect = rectAround([from, at]);
    return { at, readout: rectReadout(rect), ...(rect[2] > 0 && rect[3] > 0 && add(rect)) };
  };

  switch (tool) {
    case "rectangle":
      return { label, hover, drag: boxed((rect) => addRegion(reference, document, { rect })) };
    case "bridge":
      return { label, hover, drag: boxed((rect) => addBridge(reference, document, rect)) };
    case "trigger":
      return {
        label,
        hover,
        drag: boxed((rect) => addTrigger(reference, document, rect)),
        click() {
          const regions = footprintsOf(document).filter(({ kind }) => kind === "region");
          const region = thingUnder(regions, press.at, press.pixel);
          if (region) commit(editor, label, addTrigger(reference, document, region.id));
          else notifyFailed("There is no region here. Drag to draw a zone.");
        },
      };
    case "passage":
      return { hover, ...drawingPassage(editor, press, from, boxed) };
    case "entry": {
      const label = "Place an entry point";
      const facing = (heading: number | null) =>
        addEntry(reference, document, { position: from, heading });
      return {
        label,
        hover,
        click: () => commit(editor, label, facing(null)),
        drag({ at, grid }) {
          const heading = tidyAngle(
            toStep(angleOf({ start: from, end: at }), grid ? ANGLE_STEP : 1),
          );
          return { at: from, readout: inDegrees(heading), ...facing(heading) };
        },
      };
    }
    case "circle":
      return {
        label,
        hover,
        drag(pointer) {
          const radius = toStep(distance(from, pointer.at), stepOf(pointer));
          const added = radius > 0 && addRegion(reference, document, { circle: [...from, radius] });
          return { at: from, readout: `Radius ${inCm(radius)}`, ...added };
        },
      };
    case "polygon":
      return {
        label,
        hover,
        drag: () => hover,
        click() {
          if (!isAt(corners[0]) && !isAt(last))
            useBuilder.setState({ corners: [...corners, from] });
          else if (corners.length >= 3) finishCorners(editor);
        },
      };
    case "wall": {
      const wall = (start: Point, end: Point): Sketch => ({
        at: end,
        readout: lineReadout({ start, end }),
        ...(distance(start, end) > 0 && addWall(reference, document, { start, end })),
      });
      return {
        label,
        hover: last ? wall(last, from) : hover,
        drag: (pointer) => wall(last ?? from, aim(last ?? from, pointer)),
        click() {
          if (isAt(last)) return finishCorners(editor);
          if (last) commit(editor, label, wall(last, from));
          const closed = corners[0] && distance(corners[0], from) === 0;
          useBuilder.setState({ corners: closed ? [] : [...corners, from] });
        },
      };
    }
    case "door": {
      const wall = wallUnder(document, press.at, WALL_REACH_PIXELS * press.pixel);
      if (!wall) {
        const click = () => notifyFailed("A door goes in a wall. Click one that you have drawn.");
        return { label, hover: {}, drag: () => ({}), click };
      }
      const onWall = (pointer: Pointer) => nearestOn(wall, toGrid(pointer.at, stepOf(pointer)));
      const placed = addDoor(reference, document, wall, onWall(press));
      return {
        label,
        hover: placed,
        click: () => commit(editor, label, placed),
        drag(pointer) {
          const gap = { start: onWall(press), end: onWall(pointer) };
          const width = tidy(lengthOf(gap));
          if (width === 0) return placed;
          const door = addDoor(reference, document, wall, pointAlong(gap, 0.5), width);
          return { at: gap.end, readout: inCm(width), ...door };
        },
      };
    }
    case "ramp": {
      const ramp = (at: Point): Sketch => {
        const slope = slopeThrough(document, from, at);
        if (!slope) return { at, readout: "Draw beside a bridge's deck" };
        const readout = rectReadout([0, 0, lengthOf(slope), slope.width]);
        return { at, readout, ...addRamp(reference, document, slope) };
      };
      return {
        label,
        hover:
          decksOf(document.arena).length > 0 ? hover : { at: from, readout: "Draw a bridge first" },
        drag: (pointer) => ramp(snap(pointer)),
        click: () => commit(editor, label, ramp(from)),
      };
    }
  }
}
