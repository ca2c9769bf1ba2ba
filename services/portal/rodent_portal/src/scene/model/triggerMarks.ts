import { Box2, Group, MathUtils, Mesh, MeshBasicMaterial, Vector2 } from "three";
import type { Api, Document } from "@/api/types";
import { passagesOf, placeOf } from "@/document/triggers";
import { regionCorners } from "@/plan/shapes";
import type { HeightAt } from "./fittings";
import { around, faceted, grown, lid, ON_THE_FLOOR, raised, strip, tidy } from "./shapes";

const [TRIGGER, PASSAGE] = ["#a8327d", "#0b7285"];
const MOST_DASHES = 120;
const RING_SIDES = 20;

/** Painted on the floor: a dashed border for each enabled trigger, and a ring for each entry point. */
export function triggerMarks(document: Document, heightAt: HeightAt) {
  const { width, depth, entry_points = [] } = document.arena;
  const line = Math.max(width, depth) / 160;
  const floor = new Box2(new Vector2(), new Vector2(width, depth));

  function painted(name: string, color: string, shapes: Vector2[][]): Mesh {
    const corners = shapes
      .filter((shape) => shape.some((corner) => floor.containsPoint(corner)))
      .flatMap((shape) => lid([shape.map((at) => raised(at, heightAt(at.x, at.y)))]));
    const mesh = new Mesh(faceted(corners), new MeshBasicMaterial({ ...ON_THE_FLOOR, color }));
    return Object.assign(mesh, { name, renderOrder: -2.5 });
  }

  const [zones, entries] = [new Group(), new Group()];
  for (const trigger of document.triggers ?? []) {
    const place = placeOf(document, trigger);
    if (!place || !trigger.enabled) continue;
    const colour = passagesOf(trigger).length > 0 ? PASSAGE : TRIGGER;
    zones.add(painted(trigger.id, colour, dashes(tidy(regionCorners(place)), line)));
  }
  for (const entry of entry_points) entries.add(painted(entry.id, PASSAGE, ring(entry, line)));
  return { zones, entries };
}

/** Just inside the outline, where a wall along it does not hide them. */
function dashes(outline: Vector2[], line: number): Vector2[][] {
  const sides = around(grown(outline, -line / 2));
  const length = sides.reduce((sum, [from, to]) => sum + from.distanceTo(to), 0);
  const period = Math.max(5 * line, length / MOST_DASHES);
  return sides.flatMap(([from, to]) => {
    const count = Math.ceil(from.distanceTo(to) / period);
    const at = (periods: number) => from.clone().lerp(to, periods / count);
    return Array.from({ length: count }, (_, n) => strip(at(n + 0.2), at(n + 0.8), line));
  });
}

/** With an arrowhead if it turns the rat to a heading. */
function ring({ position, heading }: Api["EntryPoint"], line: number): Vector2[][] {
  const centre = new Vector2(...position);
  const at = (lines: number, degrees: number) =>
    new Vector2(lines * line, 0).add(centre).rotateAround(centre, MathUtils.degToRad(degrees));
  const angles = Array.from({ length: RING_SIDES }, (_, n) => (360 * n) / RING_SIDES);
  const band = around(angles).map(([a, b]) => [at(3, a), at(4, a), at(4, b), at(3, b)]);
  if (heading === null) return band;
  return [...band, [at(5, heading - 25), at(8, heading), at(5, heading + 25)]];
}
