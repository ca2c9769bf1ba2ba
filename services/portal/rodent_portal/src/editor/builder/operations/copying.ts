import type { Document, Point } from "@/api/types";
import { freeId, type ListedKind, listOf, type Thing } from "@/document/things";
import { type Outcome, withArena } from "./measures";
import { membersOf } from "./members";
import { moved, shift } from "./moving";

/** Things, with the document that they were copied from. */
export interface Copy {
  from: Document;
  things: Thing[];
}

/** The chosen items under ids that are free in `into`, and the new id of each old one. */
function renumbered<K extends ListedKind>(
  from: Document,
  into: Document,
  kind: K,
  ids: Set<string>,
) {
  const taken: { id: string }[] = [...listOf(into, kind)];
  const names = new Map<string, string>();
  const items = listOf(from, kind)
    .filter(({ id }) => ids.has(id))
    .map((item) => {
      const isFree = taken.every(({ id }) => id !== item.id);
      const id = isFree ? item.id : freeId(taken, item.id.replace(/_\d+$/, "").slice(0, 50));
      taken.push({ id });
      names.set(item.id, id);
      return { ...item, id };
    });
  return { items, names, things: items.map(({ id }): Thing => ({ kind, id })) };
}

/** Copies refer to each other. A lone door or ramp joins its original's wall or bridge, if that is here. */
export function pasted(into: Document, { from, things }: Copy, offset: Point): Outcome {
  const { arena } = into;
  const members = membersOf(from, things);
  const standing = new Set([...members.wall, ...arena.walls.map(({ id }) => id)]);
  for (const door of from.arena.doors) if (!standing.has(door.wall)) members.door.delete(door.id);
  for (const { id, deck } of from.arena.bridges)
    if (deck.some((part) => members.region.has(part))) members.bridge.add(id);

  const copies = <K extends ListedKind>(kind: K) => renumbered(from, into, kind, members[kind]);
  const [regions, walls, doors] = [copies("region"), copies("wall"), copies("door")];
  const sources = copies("source");
  const copiedRamps = (bridge?: Document["arena"]["bridges"][number]) =>
    (bridge?.ramps ?? []).flatMap((ramp) => {
      const region = regions.names.get(ramp.region);
      return region ? [{ ...ramp, region }] : [];
    });
  const joined = arena.bridges.map((bridge) => {
    const original = from.arena.bridges.find(
      ({ id }) => id === bridge.id && !members.bridge.has(id),
    );
    return { ...bridge, ramps: [...bridge.ramps, ...copiedRamps(original)] };
  });
  const bridges = copies("bridge").items.map((bridge) => ({
    ...bridge,
    deck: bridge.deck.flatMap((id) => regions.names.get(id) ?? []),
    ramps: copiedRamps(bridge),
  }));

  const document = {
    ...withArena(into, {
      regions: [...arena.regions, ...regions.items],
      walls: [...arena.walls, ...walls.items],
      doors: [
        ...arena.doors,
        ...doors.items.map((door) => ({ ...door, wall: walls.names.get(door.wall) ?? door.wall })),
      ],
      bridges: [...joined, ...bridges],
    }),
    stimuli: [...into.stimuli, ...sources.items],
  };
  const hung = new Set(
    doors.items.filter((door) => members.wall.has(door.wall)).map(({ id }) => id),
  );
  const lone = doors.things.filter(({ id }) => !hung.has(id));
  const selection = [...regions.things, ...walls.things, ...lone, ...sources.things];
  return { document: moved(document, selection, shift(offset)), selection };
}
