import { expect, test } from "vitest";
import { readNumber, readScaled } from "./numbers";

const length = { type: "number", minimum: 0.001, maximum: 10_000 };
const steps = { type: "integer", minimum: 1 };

test.each([
  ["12.5", length, 12.5],
  [" 12,5 ", length, 12.5],
  ["0,125", length, 0.125],
  ["1e3", length, 1000],
  ["3,000", steps, 3000],
  ["3 000", steps, 3000],
  ["", { ...length, nullable: true }, null],
])("reads %j", (text, schema, value) => {
  expect(readNumber(text, schema)).toEqual({ value });
});

test.each([
  ["", length, "Enter a number."],
  ["ten", length, "Enter a number."],
  ["1,250", length, "Leave the comma out, or write a point for decimals."],
  ["0", length, "At least 0.001."],
  ["2.5", steps, "Enter a whole number, of at most 15 digits."],
  ["180", { exclusiveMaximum: 180 }, "Less than 180."],
])("refuses %j", (text, schema, fault) => {
  expect(readNumber(text, schema)).toEqual({ fault });
});

test("reads seconds as the nearest number of steps", () => {
  expect(readScaled("2.26", steps, 0.1)).toEqual({ value: 23 });
  expect(readScaled("0.04", steps, 0.1)).toEqual({ fault: "At least 0.1." });
});
