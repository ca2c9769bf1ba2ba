import { expect, test } from "vitest";
import type { Document } from "@/api/types";
import { formatSeconds } from "@/ui/clock";
import { retime, timedParts } from "./retime";
import { addSwitch, roomOf, type Switched, spansOn } from "./switches";

const source = (active: boolean, ...events: [number, boolean][]) =>
  ({
    type: "sound",
    active,
    events: events.map(([step, active]) => ({ step, active })),
  }) as Switched;

test("spans follow switches in any order, and end with the run", () => {
  const tone = source(false, [90, false], [60, true], [70, true], [200, true], [400, false]);
  expect(spansOn(tone, 300).flat()).toEqual([60, 90, 200, 300]);
  expect(spansOn(source(true, [0, false]), 300)).toEqual([]);
});

test("a new switch goes in its place, to the opposite state", () => {
  const tone = source(false, [60, true], [90, false]);
  expect(addSwitch(tone, 70)).toBe(1);
  expect(tone.events[1]).toEqual({ step: 70, active: false });
  expect(roomOf(tone, 1, 300)).toEqual([61, 89]);
  expect(roomOf(tone, 2, 300)).toEqual([71, 299]);
});

test("another step length keeps the times", () => {
  const before = {
    simulation: { dt: 0.1, steps: 3000 },
    treatment: { administration_step: 0 },
    arena: { doors: [{ events: [{ step: 2400 }] }] },
    stimuli: [source(true, [601, false])],
  } as Document;
  const after = structuredClone(before);
  retime(after, before, 0.25);
  expect(after.simulation).toEqual({ dt: 0.25, steps: 1200 });
  expect(after.arena.doors[0]?.events[0]?.step).toBe(960);
  expect(after.stimuli[0]?.events[0]?.step).toBe(240);
  expect(timedParts(before).map(({ need }) => need)).toEqual(["simulation", "arena", "sound"]);
});

test("times are written in hours, minutes and seconds", () => {
  expect([0, 0.1 * 3, 90, 3600].map(formatSeconds)).toEqual(["0 s", "0.3 s", "1 min 30 s", "1 h"]);
});
