import type { Api, Document, Point } from "@/api/types";
import { arenaId, everyArena } from "@/document/arenas";
import { withDefaults } from "@/document/schema";
import { homeOn, newId, type Sheet, sheetOf, wholeOf } from "@/document/sheets";
import { freeId, listOf } from "@/document/things";
import { passagesOf, type Trigger, zoneLike } from "@/document/triggers";
import {
  distance,
  distanceTo,
  encloses,
  floorCorners,
  pointAlong,
  pointFrom,
  type Shape,
  sidesOf,
} from "@/plan/shapes";
import type { Reference } from "./adding";
import { centreOf, least, type Outcome, type Rect, revised, tidied, withArena } from "./measures";

/** Where a passage is entered. */
export interface Mouth {
  arena: string;
  rect: Rect;
}

/** An empty floor like the first. */
export function addArena(reference: Reference, document: Document) {
  const { width, depth, wall_height, wall_material } = document.arena;
  const taken = everyArena(document).map((arena) => ({ id: arenaId(arena) }));
  const id = freeId([...taken, { id: "arena_1" }], "arena");
  const arena = withDefaults(reference, "Arena", { id, width, depth, wall_height, wall_material });
  return { document: { ...document, arenas: [...(document.arenas ?? []), arena] }, arena: id };
}

export function addEntry(
  reference: Reference,
  sheet: Sheet,
  given: Pick<Api["EntryPoint"], "position" | "heading">,
): Outcome & { id: string } {
  const id = newId(sheet, "entry");
  const entry = withDefaults(reference, "EntryPoint", { id, ...given });
  return {
    id,
    document: withArena(sheet, { entry_points: [...listOf(sheet, "entry"), entry] }),
    selection: [{ kind: "entry", id }],
  };
}

/** `place` is a region's id, or a zone's rectangle. */
export function addTrigger(
  reference: Reference,
  sheet: Sheet,
  place: string | Rect,
  given: Partial<Trigger> = {},
): Outcome {
  const trigger = withDefaults(reference, "Trigger", {
    id: newId(sheet, "trigger"),
    ...(typeof place === "string"
      ? { region: place }
      : { zone: zoneLike({ rect: place }, homeOn(sheet)) }),
    ...given,
  });
  return {
    document: { ...sheet, triggers: [...listOf(sheet, "trigger"), trigger] },
    selection: [{ kind: "trigger", id: trigger.id }],
  };
}

export function withZone(sheet: Sheet, id: string, shape: Partial<Shape>): Sheet {
  const triggers = revised(listOf(sheet, "trigger"), (trigger) =>
    trigger.id === id && trigger.zone
      ? { ...trigger, zone: { ...trigger.zone, ...shape } }
      : trigger,
  );
  return { ...sheet, triggers };
}

export const pairsIn = (document: Document): { id: string }[] =>
  listOf(document, "trigger")
    .flatMap(passagesOf)
    .flatMap(({ pair }) => (pair ? { id: pair } : []));

/** A passage to an entry point. It has a pair id, so the checks can offer its way back. */
export function addPassage(
  reference: Reference,
  document: Document,
  mouth: Mouth,
  to: { arena: string; entry_point: string },
  pair = freeId(pairsIn(document), "pair"),
): Outcome {
  const sheet = sheetOf(document, mouth.arena);
  const action = withDefaults(reference, "PassageAction", { type: "passage", ...to, pair });
  const id = newId(sheet, "trigger", "passage");
  return addTrigger(reference, sheet, mouth.rect, { id, repeat: true, actions: [action] });
}

/** Just outside a mouth and facing away from it, on a clear side if there is one. */
function exitFrom({ arena, rat }: Sheet, rect: Rect) {
  const [start, floor] = [centreOf(rect), floorCorners(arena)];
  const exits = [0, 90, 180, 270].map((heading) => {
    const half = (heading % 180 === 0 ? rect[2] : rect[3]) / 2;
    return { position: tidied(pointFrom(start, half + 2 * rat.radius, heading)), heading };
  });
  const isOffWalls = (point: Point) =>
    arena.walls.every((wall) => distanceTo(wall, point) > rat.radius + wall.thickness / 2);
  const clear = exits.filter(
    ({ position: end }) =>
      encloses(floor, end) &&
      sidesOf(floor).every((side) => distanceTo(side, end) > rat.radius) &&
      [0.5, 0.75, 1].every((share) => isOffWalls(pointAlong({ start, end }, share))),
  );
  const middle: Point = [arena.width / 2, arena.depth / 2];
  const fromMiddle = ({ heading }: { heading: number }) =>
    distance(pointFrom(start, 1, heading), middle);
  return least(clear.length > 0 ? clear : exits, fromMiddle) as (typeof exits)[number];
}

/** Two passages with one pair id, each leading to a new entry point beside the other. */
export function addPair(reference: Reference, document: Document, one: Mouth, other: Mouth) {
  const pair = freeId(pairsIn(document), "pair");
  function link(before: Document, from: Mouth, { arena, rect }: Mouth) {
    const far = sheetOf(before, arena);
    const entry = addEntry(reference, far, exitFrom(far, rect));
    const to = { arena, entry_point: entry.id };
    return addPassage(reference, wholeOf(entry.document), from, to, pair);
  }
  return link(wholeOf(link(document, one, other).document), other, one);
}
