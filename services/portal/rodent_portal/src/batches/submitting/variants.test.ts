import { expect, test } from "vitest";
import type { Schema } from "@/document/schema";
import { readSeed } from "../seeds";
import { readValue } from "./places";
import { CONTROL, variantsToSend } from "./variants";

const POINT: Schema = { type: "array", prefixItems: [{}, {}] };

test.each<[Schema, string, unknown]>([
  [{ type: "boolean" }, "false", false],
  [{ type: "boolean", nullable: true }, "", null],
  [{ type: "number", nullable: true }, "", null],
  [{ type: "string" }, "12", "12"],
  [POINT, "20, -3.5", [20, -3.5]],
])("%j reads %j", (schema, text, value) => {
  expect(readValue(schema, text)).toEqual({ value });
});

test.each(["20", "20, x", "1, 2, 3", "1, x, 3"])("%j is no point", (text) => {
  expect(readValue(POINT, text)).toHaveProperty("fault");
});

test("a second variant of one name is refused, not lost", () => {
  expect(variantsToSend([CONTROL])).toEqual({ control: {} });
  expect(() => variantsToSend([CONTROL, { ...CONTROL, key: 1 }])).toThrow("Another variant");
});

test("a seed keeps every digit", () => {
  expect(readSeed(" 17")).toEqual({ value: 17 });
  expect(readSeed("9223372036854775807")).toEqual({ value: 9223372036854775807n });
  expect(readSeed("9223372036854775808")).toHaveProperty("fault");
});
