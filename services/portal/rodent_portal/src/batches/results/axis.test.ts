import { expect, test } from "vitest";
import { ticksBetween } from "./axis";

test.each([
  [13, 118, [20, 40, 60, 80, 100]],
  [-0.5, 4.5, [0, 1, 2, 3, 4]],
  [0.05, 0.61, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]],
])("ticks from %d to %d", (low, high, ticks) => {
  expect(ticksBetween(low, high)).toEqual(ticks);
});
