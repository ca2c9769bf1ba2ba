import { expect, test } from "vitest";
import { asChanges, reader } from "./moments";

const document = {
  simulation: { dt: 0.5 },
  rat: { start: [0, 0], heading: 0 },
  arena: {
    walls: [{ id: "wall", enabled: true }],
    doors: [{ id: "gate", wall: "wall", open: true, enabled: true }],
  },
  stimuli: [{ id: "lamp", active: true, enabled: true, position: [1, 1] }],
};
const events = [
  { step: 0, type: "source", id: "lamp", position: [2, 2] },
  { step: 2, type: "door", id: "gate", open: false },
  { step: 2, type: "source", id: "lamp", active: false },
  { step: 2, type: "passage", id: "start" },
  { step: 3, type: "door", id: "gate", open: true },
];
const column = Float32Array.of(0, 1, 2, 3, 4);
const rows = {
  time: Float64Array.of(0, 0.5, 1, 1.5, 2),
  x: column,
  z: column,
  elevation: column,
  heading: column,
  exposures: { lamp: column },
  arena: String,
  region: String,
  dominantSource: String,
};

test("an event shows from the next row on, in whatever order the rows are sought", () => {
  const at = reader(document, events, rows);
  const seen = [4, 0, 3, 2, 1].map((step) => {
    const { doors, sources, time } = at(step).moment;
    return [time, doors.gate, sources.lamp];
  });
  expect(seen).toEqual([
    [2, true, { active: false, position: [2, 2], exposure: 4 }],
    [0, true, { active: true, position: [1, 1], exposure: 0 }],
    [1.5, false, { active: false, position: [2, 2], exposure: 3 }],
    [1, true, { active: true, position: [2, 2], exposure: 2 }],
    [0.5, true, { active: true, position: [2, 2], exposure: 1 }],
  ]);
});

test("the trail begins anew in the row after a passage", () => {
  const at = reader(document, events, rows);
  expect([0, 2, 3, 4].map((step) => at(step).trail.first)).toEqual([0, 0, 3, 3]);
});

test("a gap has no rat and no trail, and the trail begins anew after it", () => {
  const at = reader(document, [], { ...rows, tracked: Uint8Array.of(0, 1, 1, 0, 1) });
  const seen = [0, 1, 2, 3, 4].map(at);
  expect(seen.map(({ moment }) => moment.isLost)).toEqual([true, false, false, true, false]);
  expect(seen.map(({ trail }) => trail.count - trail.first)).toEqual([0, 1, 2, 0, 1]);
});

test("events become changes, step by step or as their outcome", () => {
  expect(asChanges(events)).toEqual({
    0: { doors: {}, stimuli: { lamp: { position: [2, 2] } } },
    2: { doors: { gate: false }, stimuli: { lamp: { active: false } } },
    3: { doors: { gate: true }, stimuli: {} },
  });
  expect(asChanges(events, 3)).toEqual({
    3: { doors: { gate: true }, stimuli: { lamp: { active: false, position: [2, 2] } } },
  });
});
