import { describe, expect, test } from "vitest";
import type { Api, Document } from "@/api/types";
import { find, RAT, type Thing } from "@/document/things";
import { pasted } from "./copying";
import { tidy, tidyAngle } from "./measures";
import { footprintsOf } from "./members";
import { moved, shift, turn } from "./moving";
import { thingsBetween, thingUnder } from "./picking";
import { addRamp, slopeThrough } from "./ramps";
import { renamed, without } from "./references";
import {
  outlineKind,
  roundOutline,
  stretchedRect,
  withFloorSize,
  withOutline,
  withShape,
  withWallEnds,
} from "./reshaping";
import { snapped, targetsIn } from "./snapping";

const region = (id: string, rect: number[], more = {}) => ({ id, rect, rotation: 0, ...more });
const lab = {
  rat: { start: [10, 90], heading: 0, radius: 2.5 },
  stimuli: [],
  treatment: { chamber: "room" },
  arena: {
    width: 100,
    depth: 100,
    outline: null,
    regions: [
      region("room", [0, 0, 41, 50]),
      region("deck", [70, 60, 20, 10], { elevation: 10 }),
      region("slope", [50, 60, 20, 10]),
    ],
    walls: [{ id: "wall", start: [41, 0], end: [41, 40], thickness: 0.1 }],
    doors: [{ id: "door", wall: "wall", position: [41, 10], width: 12 }],
    bridges: [
      {
        id: "bridge",
        deck: ["deck"],
        ramps: [{ region: "slope", low_end: [50, 65], high_end: [70, 65] }],
      },
    ],
  },
} as unknown as Document;
const properties = { id: {}, rect: {}, kind: {}, rotation: { default: 0 } };
const reference = {
  document_schema: { $defs: { Region: { properties } } },
} as unknown as Api["Reference"];

const wall: Thing = { kind: "wall", id: "wall" };
const door: Thing = { kind: "door", id: "door" };
const [room, deck, slope] = ["room", "deck", "slope"].map((id): Thing => ({ kind: "region", id }));
const rampsOf = (document: Document) => document.arena.bridges.flatMap((bridge) => bridge.ramps);

test("numbers are stored without dust", () => {
  expect([tidy(0.1 + 0.2), tidy(-1e-9)]).toEqual([0.3, 0]);
  expect([270, -180, 360, 180].map(tidyAngle)).toEqual([-90, 180, 0, 180]);
});

describe("a door", () => {
  const doorIn = (document: Document) => document.arena.doors[0];
  test("turns with its wall", () => {
    expect(doorIn(moved(lab, [wall], turn([41, 0], 90))).position).toEqual([31, 0]);
  });
  test("moves once when it is selected with its wall", () => {
    expect(doorIn(moved(lab, [wall, door], shift([5, 5]))).position).toEqual([46, 15]);
  });
  test("slides by itself, as far as it fits", () => {
    expect(doorIn(moved(lab, [door], shift([9, 100]))).position).toEqual([41, 34]);
  });
  test("keeps its share of a longer wall, and fills a short one", () => {
    expect(doorIn(withWallEnds(lab, "wall", { end: [41, 80] }))).toMatchObject({
      position: [41, 20],
      width: 12,
    });
    expect(doorIn(withWallEnds(lab, "wall", { end: [41, 8] }))).toMatchObject({
      position: [41, 4],
      width: 8,
    });
  });
});

describe("a ramp", () => {
  test("goes with its deck", () => {
    const next = moved(lab, [deck], shift([0, 10]));
    expect(find(next, "region", "slope")?.rect).toEqual([50, 70, 20, 10]);
    expect(rampsOf(next)).toEqual([{ region: "slope", low_end: [50, 75], high_end: [70, 75] }]);
  });
  test("follows the side of a deck that is resized", () => {
    const next = withShape(lab, "deck", { rect: [60, 60, 30, 10] });
    expect(find(next, "region", "slope")?.rect).toEqual([40, 60, 20, 10]);
    expect(rampsOf(next)[0].high_end).toEqual([60, 65]);
  });
  test("keeps its ends at its sides when it is resized", () => {
    const next = withShape(lab, "slope", { rect: [40, 60, 30, 10] });
    expect(rampsOf(next)[0]).toMatchObject({ low_end: [40, 65], high_end: [70, 65] });
  });
  test.each([
    [
      [72, 75],
      [84, 95],
      [72, 70, 12, 25],
      [78, 95],
      [78, 70],
    ],
    [
      [60, 30],
      [95, 64],
      [70, 30, 20, 30],
      [80, 30],
      [80, 60],
    ],
  ])("drawn from %j to %j meets the deck", (from, to, rect, low_end, high_end) => {
    const { document } = addRamp(reference, lab, slopeThrough(lab, from, to));
    expect(find(document, "region", "ramp_1")?.rect).toEqual(rect);
    expect(rampsOf(document)[1]).toEqual({ region: "ramp_1", low_end, high_end });
  });
});

describe("references stay whole", () => {
  test("on deleting", () => {
    const { arena, treatment, rat } = without(lab, [wall, room, deck, RAT]);
    expect(arena).toMatchObject({ regions: [], walls: [], doors: [], bridges: [] });
    expect([treatment.chamber, rat]).toEqual([null, lab.rat]);
    expect(without(lab, [slope]).arena.bridges).toEqual([
      { id: "bridge", deck: ["deck"], ramps: [] },
    ]);
  });
  test("on renaming", () => {
    expect(renamed(lab, "wall", "wall", "w").arena.doors[0].wall).toBe("w");
    expect(renamed(lab, "region", "room", "r").treatment.chamber).toBe("r");
    expect(renamed(lab, "region", "deck", "d").arena.bridges[0].deck).toEqual(["d"]);
    expect(rampsOf(renamed(lab, "region", "slope", "s"))[0].region).toBe("s");
  });
  test("on duplicating", () => {
    const { arena } = pasted(lab, { from: lab, things: [wall, deck] }, [5, 20]).document;
    expect(arena.doors[1]).toMatchObject({ id: "door_1", wall: "wall_1", position: [46, 30] });
    expect(arena.bridges).toEqual([
      lab.arena.bridges[0],
      {
        id: "bridge_1",
        deck: ["deck_1"],
        ramps: [{ region: "slope_1", low_end: [55, 85], high_end: [75, 85] }],
      },
    ]);
  });
  test("on pasting a lone ramp, or a door whose wall has gone", () => {
    const { document } = pasted(without(lab, [wall]), { from: lab, things: [door, slope] }, [0, 0]);
    expect(document.arena.doors).toEqual([]);
    expect(rampsOf(document).map((ramp) => ramp.region)).toEqual(["slope", "slope_1"]);
  });
});

test("a turned rectangle is resized from its opposite side", () => {
  // Turned a quarter, its right side is at the bottom, from z = 15 to 25.
  expect(stretchedRect([0, 0, 20, 10], 90, [1, 0], [3, 25])).toEqual([-5, 5, 30, 10]);
});

test("a round floor stays round when it grows", () => {
  const { arena } = withFloorSize(withOutline(lab, roundOutline(lab.arena)), { width: 150 });
  expect([outlineKind(arena), arena.outline?.[0]]).toEqual(["circle", [150, 50]]);
});

test("snapping prefers a wall's end, then the wall, then the grid", () => {
  const snap = (at: [number, number], moving: Thing[] = []) =>
    snapped(at, targetsIn(lab, moving), 5, 2);
  expect(snap([40, 39])).toEqual([41, 40]);
  expect(snap([40, 21])).toEqual([41, 20]);
  expect(snap([33, 21])).toEqual([35, 20]);
  expect(snap([40, 39], [wall])).toEqual([40, 40]);
});

test("a thin wall is hit from a few pixels away, and a box takes only what it holds", () => {
  const under = (x: number, z: number) => thingUnder(footprintsOf(lab), [x, z], 0.2);
  expect([under(40, 30), under(40, 10), under(38, 30), under(60, 20)]).toEqual([
    wall,
    door,
    room,
    undefined,
  ]);
  expect(thingsBetween(lab, [45, 41], [35, 0])).toEqual([wall, door]);
});
