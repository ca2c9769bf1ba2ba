import { expect, test } from "vitest";
import { causeInWords, eventInWords } from "./events";

const arena = (id: string, label: string) => ({ id, label, regions: [], walls: [], doors: [] });
const document = {
  arena: arena("home", "Cage"),
  arenas: [{ ...arena("field", "Open field"), entry_points: [{ id: "tube" }] }],
  stimuli: [],
  triggers: [{ id: "out", label: "Way out", zone: {} }],
};

test.each([
  [{ type: "trigger", id: "out" }, "Trigger “Way out” fires"],
  [{ type: "passage", id: "tube", arena: "field" }, "The rat arrives in Open field, at tube"],
  [{ type: "mark", id: "left" }, "“left” is marked"],
  [{ type: "end", id: null }, "The run ends"],
  [
    { type: "skipped", id: "out", limit: "jumps_a_step" },
    "Trigger “Way out” skips its passage: too many jumps in one step",
  ],
  [
    { type: "skipped", id: "out", limit: "waiting_firings" },
    "Trigger “Way out” does not fire: too many of its firings are waiting",
  ],
])("%j in words", (event, words) => {
  expect(eventInWords(document, event)).toBe(words);
});

test("an event's cause is its trigger, or else its origin", () => {
  expect(causeInWords(document, { origin: "trigger", trigger: "out" })).toBe("Trigger: Way out");
  expect(causeInWords(document, { origin: "schedule" })).toBe("Schedule");
});
