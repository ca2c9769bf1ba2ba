import type { Api, Document, Point } from "@/api/types";
import { withDefaults } from "@/document/schema";
import { newId } from "@/document/sheets";
import { type Line, lengthOf } from "@/plan/shapes";
import { type Outcome, type Rect, tidied, tidy, withArena } from "./measures";
import { doorPlace } from "./moving";

const DOOR_CM = 12;
const DECK_HEIGHT_CM = 10;

export type Reference = Api["Reference"];

export function addRegion(
  reference: Reference,
  document: Document,
  given: Partial<Api["Region"]>,
  id = newId(document, "region"),
): Outcome {
  const region = withDefaults(reference, "Region", { id, ...given });
  return {
    document: withArena(document, { regions: [...document.arena.regions, region] }),
    selection: [{ kind: "region", id }],
  };
}

export function addWall(reference: Reference, document: Document, { start, end }: Line): Outcome {
  const { walls } = document.arena;
  const id = newId(document, "wall");
  const wall = withDefaults(reference, "Wall", { id, start: tidied(start), end: tidied(end) });
  return {
    document: withArena(document, { walls: [...walls, wall] }),
    selection: [{ kind: "wall", id }],
  };
}

export function addDoor(
  reference: Reference,
  document: Document,
  wall: Api["Wall"],
  at: Point,
  wanted = DOOR_CM,
): Outcome {
  const { doors } = document.arena;
  const id = newId(document, "door");
  const width = tidy(Math.min(wanted, lengthOf(wall)));
  const position = doorPlace(wall, at, width);
  const door = withDefaults(reference, "Door", { id, wall: wall.id, position, width });
  return {
    document: withArena(document, { doors: [...doors, door] }),
    selection: [{ kind: "door", id }],
  };
}

/** Makes a region the deck of a new bridge. */
export function withBridgeOver(reference: Reference, document: Document, deck: string): Document {
  const { bridges } = document.arena;
  const bridge = withDefaults(reference, "Bridge", { id: newId(document, "bridge"), deck: [deck] });
  return withArena(document, { bridges: [...bridges, bridge] });
}

export function addBridge(reference: Reference, document: Document, rect: Rect): Outcome {
  const id = newId(document, "region", "deck");
  const deck = { rect, kind: "bridge", elevation: DECK_HEIGHT_CM } as const;
  const added = addRegion(reference, document, deck, id);
  return { ...added, document: withBridgeOver(reference, added.document, id) };
}
