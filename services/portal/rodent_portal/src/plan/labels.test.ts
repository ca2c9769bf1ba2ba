import { expect, test } from "vitest";
import type { Api } from "@/api/types";
import { placeLabels } from "./labels";

function labelsOf(...rects: number[][]) {
  const regions = rects.map((rect, index) => ({
    id: `room_${index}`,
    label: "",
    rect,
    rotation: 0,
  }));
  return placeLabels({ regions, walls: [], bridges: [] } as unknown as Api["Arena"], [], 1);
}

test("a label is in the middle of its region, and on its side in a narrow one", () => {
  const [label] = labelsOf([0, 0, 30, 200]);
  expect(label.upright).toBe(false);
  expect(label.at.map(Math.round)).toEqual([15, 100]);
});

test("a label makes way for a smaller region, and is left out where it cannot fit", () => {
  const [inner, outer] = labelsOf([0, 0, 200, 200], [70, 80, 60, 40], [0, 0, 10, 10]);
  expect([inner.id, outer.id]).toEqual(["room_1", "room_0"]);
  expect(Math.abs(outer.at[1] - 100)).toBeGreaterThanOrEqual(28);
});
