import { produce } from "immer";
import type { Document } from "@/api/types";
import { find, type ListedKind, type Thing } from "@/document/things";
import { withArena } from "./measures";
import { membersOf } from "./members";

/** Nothing is left that names what has gone. The rat always stays. */
export function without(document: Document, things: Thing[]): Document {
  const { arena, stimuli, treatment } = document;
  const gone = membersOf(document, things);
  const kept = <Item extends { id: string }>(items: Item[], ids: Set<string>) =>
    ids.size > 0 ? items.filter(({ id }) => !ids.has(id)) : items;
  return {
    ...withArena(document, {
      regions: kept(arena.regions, gone.region),
      walls: kept(arena.walls, gone.wall),
      doors: kept(arena.doors, gone.door),
      bridges: kept(arena.bridges, gone.bridge)
        .map((bridge) => ({
          ...bridge,
          deck: bridge.deck.filter((id) => !gone.region.has(id)),
          ramps: bridge.ramps.filter((ramp) => !gone.region.has(ramp.region)),
        }))
        .filter((bridge) => bridge.deck.length > 0),
    }),
    stimuli: kept(stimuli, gone.source),
    treatment:
      treatment.chamber && gone.region.has(treatment.chamber)
        ? { ...treatment, chamber: null }
        : treatment,
  };
}

export function renamed(document: Document, kind: ListedKind, from: string, to: string): Document {
  const follow = (id: string) => (id === from ? to : id);
  return produce(document, (next) => {
    const item = find(next, kind, from);
    if (item) item.id = to;
    if (kind === "wall") for (const door of next.arena.doors) door.wall = follow(door.wall);
    if (kind !== "region") return;
    next.treatment.chamber &&= follow(next.treatment.chamber);
    for (const bridge of next.arena.bridges) {
      bridge.deck = bridge.deck.map(follow);
      for (const ramp of bridge.ramps) ramp.region = follow(ramp.region);
    }
  });
}
