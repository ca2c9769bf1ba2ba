import type { Document, Point } from "@/api/types";
import type { Thing } from "@/document/things";
import { plus, pointAlong, pointFrom } from "@/plan/shapes";
import type { DrawingTool } from "../tools";
import { addBridge, addDoor, addRegion, addWall, type Reference } from "./adding";
import { type Outcome, rectAt, tidied } from "./measures";
import { membersOf } from "./members";
import { addRamp, decksOf, usualSlope } from "./ramps";

/** Adds a thing of a usual size without a pointer, or says what must come first. A door or a ramp goes to what is selected. */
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
