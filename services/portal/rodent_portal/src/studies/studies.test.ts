import { expect, test } from "vitest";
import type { Place } from "@/batches/submitting/places";
import type { Schema } from "@/document/schema";
import { designOf, formOf, readTyped } from "./designing/form";
import { animalsNeeded, chance, estimate } from "./words";

const ANIMALS = { type: "integer", minimum: 2 };
const STUDY: Schema = {
  properties: { animals: ANIMALS, power: { properties: { sizes: { items: ANIMALS } } } },
};
const LAMP: Place = {
  name: "stimuli.lamp.intensity",
  words: "Lamp",
  path: [],
  value: 600,
  schema: { type: "number" },
};

test("a design comes back whole, with the overrides that no field can show", () => {
  const overrides = { [LAMP.name]: 50, "stimuli.lamp.schedule": [{ step: 3, active: false }] };
  const design = {
    groups: [
      { name: "dim", overrides, animals: 7 },
      { name: "as it is", overrides: {} },
    ],
    control: "as it is",
    seed: 9223372036854775807n as unknown as number,
    variation: {},
  };
  const form = formOf(design, [LAMP]);
  expect(form.groups[0]?.overrides).toEqual([{ place: LAMP, text: "50" }]);
  expect(designOf(form, STUDY)).toMatchObject(design);
});

test("sizes are read one by one, and an empty field is left to the server", () => {
  expect(readTyped(STUDY, "sizes", "5,100, 200 300,")).toEqual({ value: [5, 100, 200, 300] });
  expect(readTyped(STUDY, "sizes", "5, 1")).toEqual({ fault: "At least 2." });
  expect(readTyped(STUDY, "animals", " ")).toEqual({ value: undefined });
});

test("a figure has the places that its limits deserve", () => {
  expect(estimate({ value: 1234.56, low: 1200.1, high: 1269 })).toEqual([
    "1,235",
    "1,200 to 1,269",
  ]);
  expect(estimate({ value: -0.001, low: -0.2, high: 0.198 })).toEqual(["0.00", "-0.20 to 0.20"]);
  expect(chance({ value: 1, low: 0.998, high: 1 })).toEqual(["Over 99%", "99 to 100"]);
});

test.each([
  [12, 11, 14, ["12", "11 to 14"]],
  [19, 18, null, ["19", "18 to over 20"]],
  [null, 19, null, ["Over 20", "19 to over 20"]],
  [null, null, null, ["Over 20"]],
  [5, 5, 5, ["5 or fewer"]],
])("animals needed claim nothing past the sizes tried: %s", (animals, low, high, words) => {
  expect(animalsNeeded({ animals, low, high }, [5, 10, 20])).toEqual(words);
});
