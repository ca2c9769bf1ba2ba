import { expect, test } from "vitest";
import { parseJson } from "./json";

test("a seed of 63 bits is written back as it was read", () => {
  const text = '{"seed":9223372036854775807,"inner":{"seed":7},"dt":0.1}';
  expect(JSON.stringify(parseJson(text))).toBe(text);
  expect(parseJson(text).inner.seed).toBe(7);
});
