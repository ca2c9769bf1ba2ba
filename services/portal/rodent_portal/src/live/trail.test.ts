import { expect, test } from "vitest";
import { emptyTrail, extended } from "./trail";

const points = (...xs: number[]) => xs.map((x): [number, number, number] => [x, 10 * x, -x]);

test("a trail grows in place, and goes on in new arrays without its older half", () => {
  const short = extended(emptyTrail(4), points(1, 2));
  const full = extended(short, points(3, 4));
  expect(full.x).toBe(short.x);
  expect([short.count, full.count]).toEqual([2, 4]);

  const later = extended(full, points(5));
  expect([...full.x]).toEqual([1, 2, 3, 4]);
  expect(later.count).toBe(3);
  expect([...later.x]).toEqual([3, 4, 5, 0]);
  expect([...later.z]).toEqual([30, 40, 50, 0]);
  expect([...later.elevation]).toEqual([-3, -4, -5, 0]);
});

test("a trail is drawn from its last jump, also once it has forgotten its older half", () => {
  const jumped = extended(extended(emptyTrail(4), points(1, 2, 3)), points(4), true);
  const later = extended(jumped, points(5));
  expect([jumped.x[jumped.first], later.x[later.first]]).toEqual([4, 4]);
});
