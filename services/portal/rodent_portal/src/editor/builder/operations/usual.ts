import type { Api, Document, Point, Source } from "@/api/types";
import { arenaId, everyArena } from "@/document/arenas";
import { withDefaults } from "@/document/schema";
import { wholeOf } from "@/document/sheets";
import { listOf, type Thing } from "@/document/things";
import type { Action } from "@/document/triggers";
import { plus, pointAlong, pointFrom } from "@/plan/shapes";
import type { DrawingTool } from "../tools";
import { addBridge, addDoor, addRegion, addWall, type Reference } from "./adding";
import { type Outcome, rectAt, tidied } from "./measures";
import { membersOf } from "./members";
import { addEntry, addPair, addTrigger } from "./protocol";
import { addRamp, decksOf, usualSlope } from "./ramps";

/** Adds a thing of a usual size without a pointer, or says what must come first. A door, a ramp or a trigger goes to what is selected. */
export function addUsual(
  reference: Reference,
  document: Document,
  tool: DrawingTool,
  selection: Thing[],
): Outcome | string {
  const { arena } = document;
  const centre: Point = tidied([arena.width / 2, arena.depth / 2]);
  const size = Math.ceil(Math.min(arena.width, arena.depth) / 10);
  const chosen = membersOf(document, selection);
  switch (tool) {
    case "rectangle":
      return addRegion(reference, document, { rect: rectAt(centre, 4 * size, 3 * size) });
    case "circle":
      return addRegion(reference, document, { circle: [...centre, 1.5 * size] });
    case "polygon": {
      const polygon = [-90, 30, 150].map((angle) => tidied(pointFrom(centre, 2 * size, angle)));
      return addRegion(reference, document, { polygon });
    }
    case "wall":
      return addWall(reference, document, {
        start: plus(centre, [-2 * size, 0]),
        end: plus(centre, [2 * size, 0]),
      });
    case "bridge":
      return addBridge(reference, document, rectAt(centre, 3 * size, 15));
    case "trigger": {
      const [region] = chosen.region;
      return addTrigger(reference, document, region ?? rectAt(centre, 2 * size, 2 * size));
    }
    case "entry":
      return addEntry(reference, document, { position: centre, heading: null });
    case "passage": {
      const mouthIn = (floor: Api["Arena"], share: number) => {
        const side = Math.ceil(Math.min(floor.width, floor.depth) / 10);
        const rect = tidied([share * (floor.width - side), (floor.depth - side) / 2, side, side]);
        return { arena: arenaId(floor), rect };
      };
      const whole = wholeOf(document);
      // It joins this arena to the one before it, or the first to the last.
      const arenas = everyArena(whole);
      const far = arenas.at(arenas.indexOf(arena) - 1) as Api["Arena"];
      return addPair(reference, whole, mouthIn(far, 1), mouthIn(arena, 0));
    }
    case "door": {
      const wall = arena.walls.find(({ id }) => chosen.wall.has(id)) ?? arena.walls.at(-1);
      if (!wall) return "A door goes in a wall. Add a wall first.";
      return addDoor(reference, document, wall, pointAlong(wall, 0.5));
    }
    case "ramp": {
      const decks = decksOf(arena);
      const deck = decks.find(({ id }) => chosen.region.has(id)) ?? decks.at(-1);
      if (!deck) return "A ramp leads up to a deck. Add a bridge first.";
      const slope = usualSlope(document, deck);
      if (!slope) return `There is no room for a ramp beside ${deck.id}.`;
      return addRamp(reference, document, slope);
    }
  }
}

/** An action of a type, aimed at the first thing that will do, or what must come first. */
export function usualAction(
  reference: Reference,
  document: Document,
  type: Action["type"],
  source?: Source,
): Action | string {
  switch (type) {
    case "door": {
      const [door] = listOf(document, "door");
      if (!door) return "Add a door first.";
      return withDefaults(reference, "DoorAction", { type, door: door.id, open: !door.open });
    }
    case "source":
      if (!source) return "Add a source first, in set-up.";
      return withDefaults(reference, "SourceAction", {
        type,
        source: source.id,
        active: !source.active,
      });
    case "treatment":
      return withDefaults(reference, "TreatmentAction", { type });
    case "mark":
      return withDefaults(reference, "MarkAction", { type, name: "event" });
    case "end":
      return withDefaults(reference, "EndAction", { type });
    case "passage": {
      const [to] = everyArena(document).flatMap((arena) =>
        (arena.entry_points ?? []).map(({ id }) => ({ arena: arenaId(arena), entry_point: id })),
      );
      if (!to) return "Add an entry point first.";
      return withDefaults(reference, "PassageAction", { type, ...to });
    }
  }
}
