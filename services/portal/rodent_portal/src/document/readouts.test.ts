import { expect, test } from "vitest";
import type { Document } from "@/api/types";
import { renamed, without } from "@/editor/builder/operations/references";
import { inBrief } from "@/editor/history/words";
import { readoutsRenamed, readoutsWithout } from "./readouts";

const left = { id: "left", label: "Left", type: "time", regions: ["a"], until: [] };
const both = { id: "both", label: "", type: "time", regions: ["a", "b"], until: ["a"] };
const all = { id: "all", label: "", type: "time", regions: [], until: [] };
const choice = { id: "choice", label: "", type: "first_choice", regions: ["b"], against: ["a"] };
const share = { id: "share", label: "", type: "ratio", of: ["left"], over: ["left", "all"] };
const rest = { id: "rest", label: "", type: "ratio", of: ["all"], over: ["left", "all"] };
const lab = {
  treatment: { chamber: null },
  stimuli: [],
  arena: { regions: [{ id: "a" }, { id: "b" }], walls: [], doors: [], bridges: [] },
  readouts: [left, both, all, choice, share, rest],
} as unknown as Document;

test("a deleted region takes what measured it alone, and never widens one to the whole floor", () => {
  expect(without(lab, [{ kind: "region", id: "a" }]).readouts).toEqual([
    { ...both, regions: ["b"], until: [] },
    all,
    { ...rest, over: ["all"] },
  ]);
});

test("read-outs follow a region's new id, and ratios a read-out's", () => {
  expect(renamed(lab, "region", "a", "all").readouts).toEqual([
    { ...left, regions: ["all"] },
    { ...both, regions: ["all", "b"], until: ["all"] },
    all,
    { ...choice, against: ["all"] },
    share,
    rest,
  ]);
  const { readouts = [] } = readoutsRenamed(lab, "read-out", "left", "a");
  expect(readouts[0]).toEqual({ ...left, id: "a" });
  expect(readouts[4]).toEqual({ ...share, of: ["a"], over: ["a", "all"] });
});

test("a document without read-outs leaves their list out", () => {
  const none = readoutsWithout(lab, "read-out", new Set(["left", "both", "all", "choice"]));
  expect(none).not.toHaveProperty("readouts");
  expect(renamed(none, "region", "a", "c")).not.toHaveProperty("readouts");
});

test.each([
  [left, "Left. Time in a."],
  [both, "Time in a, b, until a is entered."],
  [{ ...choice, count_start: false }, "First choice of b, before a, not counting the start."],
  [share, "Ratio of left, over left + all."],
  [
    { id: "s", label: "", type: "immobility", within_cm: 2, for_s: 3 },
    "Immobility within 2 cm, for 3 s or more.",
  ],
])("history puts a read-out in words", (readout, words) => {
  expect(inBrief(readout)).toBe(words);
});
