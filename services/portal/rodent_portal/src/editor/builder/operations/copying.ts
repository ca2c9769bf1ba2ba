import type { Document, Point } from "@/api/types";
import { arenaId, arenaNamed } from "@/document/arenas";
import { homeOn, namesakesOf, type Sheet, wholeOf, withList } from "@/document/sheets";
import { find, freeId, type ListedKind, listOf, type Thing } from "@/document/things";
import {
  type Action,
  arenaLedTo,
  passagesOf,
  placeOf,
  type Trigger,
  zoneLike,
} from "@/document/triggers";
import { type Outcome, withArena } from "./measures";
import { membersOf } from "./members";
import { moved, shift } from "./moving";
import { pairsIn } from "./protocol";

/** Things, with the sheet that they were copied from. */
export interface Copy {
  from: Sheet;
  things: Thing[];
}

/** The chosen items under ids that are free in `into`, and the new id of each old one. */
function renumbered<K extends ListedKind>(
  from: Document,
  into: Document,
  kind: K,
  ids: Set<string>,
) {
  const taken: { id: string }[] = [...namesakesOf(into, kind)];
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

type Names = Record<"region" | "door" | "source" | "entry", Map<string, string>>;

/** Copied triggers name the copies, or else the originals. An action with neither is left out. */
function reaimed(triggers: Trigger[], from: Sheet, into: Sheet, names: Names): Trigger[] {
  const [origin, whole] = [wholeOf(from), wholeOf(into)];
  const copyOf = (kind: "door" | "source", id: string) =>
    names[kind].get(id) ?? find(whole, kind, id)?.id;

  // A pair has two passages. Past that, two copies make a pair of their own, and one has none.
  const taken = pairsIn(whole);
  const copied = Map.groupBy(triggers.flatMap(passagesOf), ({ pair }) => pair);
  const pairs = new Map<string | null, string>();
  for (const [pair, { length }] of copied) {
    const fits = taken.filter(({ id }) => id === pair).length + length <= 2;
    if (!pair || (!fits && length !== 2)) continue;
    const id = fits ? pair : freeId(taken, "pair");
    pairs.set(pair, id);
    taken.push({ id });
  }

  function aimed(action: Action, trigger: Trigger): Action | undefined {
    if (action.type === "door" || action.type === "source") {
      const id = copyOf(action.type, action.type === "door" ? action.door : action.source);
      return id ? { ...action, [action.type]: id } : undefined;
    }
    if (action.type !== "passage") return action;
    const [arena, pair] = [arenaLedTo(origin, trigger, action), pairs.get(action.pair) ?? null];
    const copy = arena === arenaId(from.arena) && names.entry.get(action.entry_point);
    if (copy) return { ...action, arena: arenaId(into.arena), entry_point: copy, pair };
    const exists = arenaNamed(whole, arena)?.entry_points?.some(
      ({ id }) => id === action.entry_point,
    );
    return exists ? { ...action, arena, pair } : undefined;
  }

  return triggers.map((trigger) => {
    const region =
      names.region.get(trigger.region ?? "") ?? find(into, "region", trigger.region)?.id;
    return {
      ...trigger,
      region: region ?? null,
      zone: region ? null : zoneLike(placeOf(from, trigger) ?? {}, homeOn(into)),
      actions: trigger.actions.flatMap((action) => aimed(action, trigger) ?? []),
    };
  });
}

/** Copies refer to each other. A lone door or ramp joins its original's wall or bridge, if that is here. */
export function pasted(into: Sheet, { from, things }: Copy, offset: Point): Outcome {
  const { arena } = into;
  const members = membersOf(from, things);
  const standing = new Set([...members.wall, ...arena.walls.map(({ id }) => id)]);
  for (const door of from.arena.doors) if (!standing.has(door.wall)) members.door.delete(door.id);
  for (const { id, deck } of from.arena.bridges)
    if (deck.some((part) => members.region.has(part))) members.bridge.add(id);

  const copies = <K extends ListedKind>(kind: K) => renumbered(from, into, kind, members[kind]);
  const [regions, walls, doors] = [copies("region"), copies("wall"), copies("door")];
  const [sources, entries, triggers] = [copies("source"), copies("entry"), copies("trigger")];
  const names = {
    region: regions.names,
    door: doors.names,
    source: sources.names,
    entry: entries.names,
  };
  const watching = [...listOf(into, "trigger"), ...reaimed(triggers.items, from, into, names)];
  const home = homeOn(into);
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
    ...withArena(withList(into, "triggers", watching), {
      regions: [...arena.regions, ...regions.items],
      walls: [...arena.walls, ...walls.items],
      doors: [
        ...arena.doors,
        ...doors.items.map((door) => ({ ...door, wall: walls.names.get(door.wall) ?? door.wall })),
      ],
      bridges: [...joined, ...bridges],
      entry_points: [...listOf(into, "entry"), ...entries.items],
    }),
    stimuli: [
      ...into.stimuli,
      ...sources.items.map(({ arena: _, ...source }) =>
        home ? { ...source, arena: home } : source,
      ),
    ],
  };
  const hung = new Set(
    doors.items.filter((door) => members.wall.has(door.wall)).map(({ id }) => id),
  );
  const lone = doors.things.filter(({ id }) => !hung.has(id));
  const selection = [
    regions.things,
    walls.things,
    lone,
    sources.things,
    entries.things,
    triggers.things,
  ].flat();
  return { document: moved(document, selection, shift(offset)), selection };
}
