import { MeshBasicMaterial, Vector2, Vector3 } from "three";
import { expect, test } from "vitest";
import type { Api, Document } from "@/api/types";
import { structureOf } from "./Apparatus";
import { heightToClear } from "./barriers";
import { Patchwork } from "./Patchwork";
import { turnBetween } from "./Rat";
import { grown, prism, tidy } from "./shapes";
import { TrailRibbon } from "./TrailRibbon";

// biome-ignore format: one shape
const square = tidy([[0, 10], [10, 10], [10, 0], [0, 0], [0, 10]]);

test("a ring grows outwards, whichever way it was given", () => {
  const corners = grown(square, 2).map((corner) => corner.toArray());
  expect(corners.flat()).toEqual([-2, -2, 12, -2, 12, 12, -2, 12]);
});

test("what is behind a wall must rise to the line of sight over it", () => {
  const wall = {
    solid: 0,
    footprint: [],
    from: new Vector2(10, -5),
    to: new Vector2(10, 5),
    height: 40,
  };
  const eye = new Vector3(50, 100, 0);
  // A fifth of the way to the eye, the line from 25 up to 100 is at 40.
  expect(heightToClear(wall, 40, eye, new Vector3())).toBeCloseTo(25);
  expect(heightToClear(wall, 40, eye, new Vector3(20, 0, 0))).toBe(0);
  expect(heightToClear(wall, 40, eye, new Vector3(0, 0, 30))).toBe(0);
});

test("the rat turns the short way past north", () => {
  expect(turnBetween(0.1, 2 * Math.PI - 0.1)).toBeCloseTo(-0.2);
});

test("500 parts take a call for each material, and change it without new shapes", () => {
  const walls = new Patchwork(Array.from({ length: 500 }, () => prism(square, 0, 5)));
  const [steel, rubber] = [new MeshBasicMaterial(), new MeshBasicMaterial()];
  const shapes = walls.geometry.getAttribute("position");
  walls.dress(
    () => steel,
    () => {},
  );
  expect(walls.geometry.groups).toHaveLength(1);
  walls.dress(
    (part) => (part % 5 ? steel : rubber),
    (colour) => colour.setScalar(0.5),
  );
  expect(walls.material).toEqual([rubber, steel]);
  expect(walls.geometry.groups.map(({ count }) => count)).toEqual([100 * 30, 400 * 30]);
  expect(walls.geometry.getAttribute("color").getX(0)).toBe(0.5);
  expect(walls.geometry.getAttribute("position")).toBe(shapes);
});

test("a new height calls for a rebuild, and a new material or colour does not", () => {
  const structure = (height: number, material: string, colour: string) =>
    structureOf(
      { solids: [{ height, material }], patches: [{ material }] } as Api["Geometry"],
      { rat: { radius: 2 }, arena: { regions: [{ colour, material }] } } as Document,
    );
  expect(structure(40, "rubber", "#111")).toBe(structure(40, "wire_mesh", "#222"));
  expect(structure(40, "rubber", "#111")).not.toBe(structure(30, "rubber", "#111"));
});

test("a trail is drawn back to its last jump, and a long one no further than a shorter one", () => {
  const x = Float32Array.from({ length: 100_000 }, (_, step) => step);
  const level = new Float32Array(x.length);
  const pieces = (count: number, first = 0) => {
    const ribbon = new TrailRibbon();
    ribbon.show({ x, z: level, elevation: level, count, first }, new Vector3(count - 1, 0, 0), 0.5);
    return ribbon.geometry.drawRange.count / 6;
  };
  expect([1, 11, 1000, 100_000].map((count) => pieces(count))).toEqual([0, 10, 899, 899]);
  expect([pieces(1000, 999), pieces(1000, 990)]).toEqual([0, 9]);
});
