import {
  Box2,
  CylinderGeometry,
  DoubleSide,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PlaneGeometry,
  Vector2,
  type Vector3,
} from "three";
import type { Api, Point } from "@/api/types";
import { OUTER_THICKNESS } from "./barriers";
import {
  around,
  faceted,
  flat,
  grown,
  lid,
  meshAt,
  ON_THE_FLOOR,
  prism,
  raised,
  strip,
  tidy,
} from "./shapes";
import { blur, painted } from "./textures";

export type HeightAt = (x: number, z: number) => number;

const BASE = { margin: OUTER_THICKNESS + 2, depth: 3 };
const MOST_POSTS = 6;
const TREATMENT = "#12a594";

/** The board that the apparatus stands on, and its shadow on the bench. */
export function base(floor: Point[]): Group {
  const outline = grown(tidy(floor), BASE.margin);
  const board = new Mesh(
    faceted(prism(outline, -BASE.depth, -0.1)),
    new MeshLambertMaterial({
      color: "#56636e",
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 4,
    }),
  );
  const bounds = new Box2().setFromPoints(outline);
  bounds.expandByScalar(0.12 * bounds.getSize(new Vector2()).length());
  const [size, centre] = [bounds.getSize(new Vector2()), bounds.getCenter(new Vector2())];
  const ring = outline.map((corner) => bounds.getParameter(corner, new Vector2()).toArray());
  const map = painted((pen) => {
    blur(pen, [ring], 20, "#00000070");
    blur(pen, [ring], 4, "#00000080");
  });
  const shadow = meshAt(
    new PlaneGeometry(size.x, size.y).rotateX(-Math.PI / 2),
    new MeshBasicMaterial({ map, transparent: true, depthWrite: false }),
    centre.x,
    -BASE.depth,
    centre.y,
  );
  shadow.renderOrder = -4;
  board.renderOrder = 1;
  return new Group().add(board, shadow);
}

/** Red acrylic, as in real shelters. A roof rests on its walls, or else stands on posts. */
export function roofs(shapes: Api["RoofShape"][], headroom: number, heightAt: HeightAt): Group {
  const [panes, rails, shade]: [Vector3[], Vector3[], Vector3[]] = [[], [], []];
  const group = new Group();
  const steel = new MeshLambertMaterial({ color: "#8f3a35" });
  for (const { rings, resting_height } of shapes) {
    const corners = tidy(rings[0] ?? []);
    const inside = grown(corners, -0.5);
    const floors = inside.map(({ x, y }) => heightAt(x, y));
    const height = Math.max(resting_height ?? 0, Math.max(...floors) + headroom);
    const at = (level: number) =>
      rings.map((ring) => flat(ring).map((corner) => raised(corner, level)));
    panes.push(...lid(at(height + 0.2)));
    shade.push(...lid(at(Math.min(...floors))));
    for (const [from, to] of around(inside)) {
      rails.push(...prism(strip(from, to, 0.8), height - 0.4, height + 0.4));
    }
    if (height === resting_height) continue;
    const spacing = Math.ceil(inside.length / MOST_POSTS);
    for (const { x, y } of inside.filter((_, index) => index % spacing === 0)) {
      group.add(meshAt(new CylinderGeometry(0.3, 0.3, height, 8), steel, x, height / 2, y));
    }
  }
  const glass = { transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true };
  const pane = new Mesh(
    faceted(panes),
    new MeshBasicMaterial({ ...glass, color: "#d6483c", opacity: 0.28 }),
  );
  const dusk = new Mesh(
    faceted(shade),
    new MeshBasicMaterial({ ...ON_THE_FLOOR, color: "#1a0c10", opacity: 0.22 }),
  );
  [pane.renderOrder, dusk.renderOrder] = [2, -4];
  return group.add(pane, dusk, new Mesh(faceted(rails), steel));
}

/** A border and a cross, painted on the treatment chamber's floor. */
export function chamberMarks({ corners, middle }: Api["RegionShape"], heightAt: HeightAt): Mesh {
  const outline = tidy(corners);
  const unit = Math.min(...new Box2().setFromPoints(outline).getSize(new Vector2())) / 40;
  const border = around(grown(outline, -3 * unit));
  const inner = around(grown(outline, -4 * unit));
  const shapes = border.map((side, index) => [...side, ...(inner[index] ?? []).toReversed()]);
  for (const arm of middle ? [new Vector2(7 * unit, 0), new Vector2(0, 7 * unit)] : []) {
    const centre = new Vector2(...(middle as Point));
    shapes.push(strip(centre.clone().sub(arm), centre.add(arm), 4.5 * unit));
  }
  const painting = shapes.flatMap((shape) =>
    lid([shape.map((corner) => raised(corner, heightAt(corner.x, corner.y)))]),
  );
  const marks = new Mesh(
    faceted(painting),
    new MeshLambertMaterial({ ...ON_THE_FLOOR, color: TREATMENT }),
  );
  marks.renderOrder = -4;
  marks.receiveShadow = true;
  return marks;
}
