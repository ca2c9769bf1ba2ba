import type { Api, Document, Point } from "@/api/types";
import { find, type Thing } from "@/document/things";
import {
  angleOf,
  boundsOf,
  distance,
  doorway,
  lengthOf,
  nearestOn,
  plus,
  pointAlong,
  pointFrom,
  type Shape,
  sidesOf,
  turned,
} from "@/plan/shapes";
import { centreOf, tidy } from "../operations/measures";
import { footprintsOf } from "../operations/members";
import { moved, pivotOf, turn } from "../operations/moving";
import { withZone } from "../operations/protocol";
import {
  outlineKind,
  stretchedRect,
  withDoor,
  withOutline,
  withShape,
  withWallEnds,
} from "../operations/reshaping";
import { toGrid, toStep } from "../operations/snapping";
import type { Sketch } from "../store";
import {
  ANGLE_STEP,
  inCm,
  inDegrees,
  lineReadout,
  type Pointer,
  pointReadout,
  rectReadout,
  stepOf,
  steppedEnd,
} from "./pointer";

const TURN_HANDLE_PIXELS = 26;
// biome-ignore format: as they lie on the plan
const GRIPS: Point[] = [
  [-1, -1], [0, -1], [1, -1],
  [-1, 0], [1, 0],
  [-1, 1], [0, 1], [1, 1],
];

export interface Handle {
  at: Point;
  /** `split` makes a new corner in a polygon's side. */
  role: "resize" | "split" | "turn";
  drag: (snapped: Point, pointer: Pointer) => Sketch;
}

const resize = (at: Point, drag: Handle["drag"]): Handle => ({ at, role: "resize", drag });

function cornerHandles(corners: Point[], change: (corners: Point[]) => Document): Handle[] {
  const sketch = (at: Point, next: Point[]) => {
    // A corner that is dropped on its neighbour is removed.
    const apart = sidesOf(next).filter((side) => lengthOf(side) > 0);
    const document = apart.length >= 3 ? change(apart.map((side) => side.start)) : undefined;
    return { at, readout: pointReadout(at), document };
  };
  return sidesOf(corners).flatMap((side, index): Handle[] => [
    {
      at: pointAlong(side, 0.5),
      role: "split",
      drag: (at) => sketch(at, corners.toSpliced(index + 1, 0, at)),
    },
    resize(side.start, (at) => sketch(at, corners.with(index, at))),
  ]);
}

function shapeHandles(shape: Shape, change: (changes: Partial<Shape>) => Document): Handle[] {
  const { rect, rotation, circle, polygon } = shape;
  if (rect) {
    const centre = centreOf(rect);
    return GRIPS.map((grip) => {
      const unturned = plus(centre, [(grip[0] * rect[2]) / 2, (grip[1] * rect[3]) / 2]);
      return resize(turned(unturned, centre, rotation), (at) => {
        const next = stretchedRect(rect, rotation, grip, at);
        const changed = next[2] && next[3] ? change({ rect: next }) : undefined;
        return { at, readout: rectReadout(next), document: changed };
      });
    });
  }
  if (circle) {
    const centre: Point = [circle[0], circle[1]];
    return [0, 90, 180, 270].map((angle) =>
      resize(pointFrom(centre, circle[2], angle), (_, pointer) => {
        const step = stepOf(pointer);
        const radius = Math.max(toStep(distance(centre, pointer.at), step), step);
        return {
          at: pointFrom(centre, radius, angle),
          readout: `Radius ${inCm(radius)}`,
          document: change({ circle: [...centre, radius] }),
        };
      }),
    );
  }
  return cornerHandles(polygon ?? [], (next) => change({ polygon: next }));
}

function wallHandles(document: Document, wall: Api["Wall"]): Handle[] {
  return (["start", "end"] as const).map((name) =>
    resize(wall[name], (snapped, pointer) => {
      const fixed = name === "start" ? wall.end : wall.start;
      const at = pointer.shift ? steppedEnd(fixed, pointer) : snapped;
      const next = distance(at, fixed)
        ? withWallEnds(document, wall.id, { [name]: at })
        : undefined;
      return { at, readout: lineReadout({ ...wall, [name]: at }), document: next };
    }),
  );
}

function doorHandles(document: Document, door: Api["Door"]): Handle[] {
  const wall = find(document, "wall", door.wall);
  if (!wall) return [];
  const { start, end } = doorway(door, wall);
  return sidesOf([start, end]).map((side) =>
    resize(side.end, (_, pointer) => {
      const gap = { ...side, end: nearestOn(wall, toGrid(pointer.at, stepOf(pointer))) };
      const changes = { width: tidy(lengthOf(gap)), position: pointAlong(gap, 0.5) };
      const next = changes.width ? withDoor(document, door.id, changes) : undefined;
      return { at: gap.end, readout: inCm(changes.width), document: next };
    }),
  );
}

function turnHandle(document: Document, things: Thing[], pixel: number): Handle {
  const pivot = pivotOf(document, things);
  const { low } = boundsOf(footprintsOf(document, things).flatMap(({ corners }) => corners));
  const at: Point = [pivot[0], low[1] - TURN_HANDLE_PIXELS * pixel];
  return {
    at,
    role: "turn",
    drag(_, pointer) {
      const swept = angleOf({ start: pivot, end: pointer.at }) + 90;
      const degrees = toStep(swept, pointer.grid ? ANGLE_STEP : 1);
      const next = moved(document, things, turn(pivot, degrees));
      return { at: pivot, readout: inDegrees(degrees), document: next };
    },
  };
}

/** With nothing selected, they are the corners of a floor that is a polygon. */
export function handlesOf(document: Document, things: Thing[], pixel: number): Handle[] {
  const { arena } = document;
  const [thing, another] = things;
  if (!thing) {
    if (!arena.outline || outlineKind(arena) !== "polygon") return [];
    return cornerHandles(arena.outline, (corners) => withOutline(document, corners));
  }
  if (footprintsOf(document, things).length === 0) return [];
  const turning = turnHandle(document, things, pixel);
  if (another) return [turning];
  const region = thing.kind === "region" && find(document, "region", thing.id);
  const shape = thing.kind === "trigger" ? find(document, "trigger", thing.id)?.zone : region;
  if (shape) {
    const change = region ? withShape : withZone;
    const sizing = shapeHandles(shape, (changes) => change(document, thing.id, changes));
    return shape.circle ? sizing : [...sizing, turning];
  }
  const entry = thing.kind === "entry" && find(document, "entry", thing.id);
  if (entry) return entry.heading === null ? [] : [turning];
  const wall = thing.kind === "wall" && find(document, "wall", thing.id);
  if (wall) return [...wallHandles(document, wall), turning];
  const door = thing.kind === "door" && find(document, "door", thing.id);
  if (door) return doorHandles(document, door);
  return thing.kind === "source" || thing.kind === "trigger" ? [] : [turning];
}
