import { produce } from "immer";
import type { Api, Document } from "@/api/types";
import { arenaId, everyArena, USUAL_ARENA_ID } from "@/document/arenas";
import { readoutsRenamed, readoutsWithout } from "@/document/readouts";
import { homeOn, type Sheet, sheetOf, wholeOf, withList } from "@/document/sheets";
import { find, type ListedKind, listOf, type Thing } from "@/document/things";
import { type Action, arenaLedTo, passagesOf, type Trigger, zoneLike } from "@/document/triggers";
import { withArena } from "./measures";
import { everything, membersOf } from "./members";

/** A trigger outlasts its actions, since its firings are counted, unless it was only a passage. */
function withoutActions(triggers: Trigger[], isGone: (action: Action, of: Trigger) => boolean) {
  return triggers.flatMap((trigger) => {
    const actions = trigger.actions.filter((action) => !isGone(action, trigger));
    if (actions.length === trigger.actions.length) return trigger;
    const wasOnlyAPassage = passagesOf(trigger).length === trigger.actions.length;
    return actions.length === 0 && wasOnlyAPassage ? [] : { ...trigger, actions };
  });
}

/**
 * The whole document, in which nothing is left that names what has gone. A trigger keeps the shape
 * of its region as a zone. The rat always stays.
 */
export function without(sheet: Sheet, things: Thing[]): Document {
  const { arena, treatment } = sheet;
  const before = wholeOf(sheet);
  const gone = membersOf(sheet, things);
  const kept = <Item extends { id: string }>(items: Item[], ids: Set<string>) =>
    ids.size > 0 ? items.filter(({ id }) => !ids.has(id)) : items;
  const cleared = withArena(sheet, {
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
    entry_points: kept(arena.entry_points ?? [], gone.entry),
  });
  const triggers = withoutActions(
    kept(before.triggers ?? [], gone.trigger),
    (action, trigger) =>
      (action.type === "door" && gone.door.has(action.door)) ||
      (action.type === "source" && gone.source.has(action.source)) ||
      (action.type === "passage" &&
        gone.entry.has(action.entry_point) &&
        arenaLedTo(before, trigger, action) === arenaId(arena)),
  ).map((trigger) => {
    const region = gone.region.has(trigger.region ?? "") && find(sheet, "region", trigger.region);
    return region ? { ...trigger, region: null, zone: zoneLike(region, homeOn(sheet)) } : trigger;
  });
  return {
    ...withList(readoutsWithout(wholeOf(cleared), "region", gone.region), "triggers", triggers),
    stimuli: kept(before.stimuli, gone.source),
    treatment:
      treatment.chamber && gone.region.has(treatment.chamber)
        ? { ...treatment, chamber: null }
        : treatment,
  };
}

/** Takes with it all that lies in it, and the passages that lead to it. It is not the first. */
export function withoutArena(document: Document, id: string): Document {
  const sheet = sheetOf(document, id);
  const emptied = without(sheet, everything(sheet));
  const triggers = withoutActions(
    emptied.triggers ?? [],
    (action) => action.type === "passage" && action.arena === id,
  );
  const arenas = (emptied.arenas ?? []).filter((arena) => arenaId(arena) !== id);
  return withList(withList(emptied, "triggers", triggers), "arenas", arenas);
}

/** The whole document, with an id changed wherever it is named. */
export function renamed(sheet: Sheet, kind: ListedKind, from: string, to: string): Document {
  const follow = (id: string) => (id === from ? to : id);
  const [before, here] = [wholeOf(sheet), arenaId(sheet.arena)];
  const followed = kind === "region" ? readoutsRenamed(before, kind, from, to) : before;
  return produce(followed, (next) => {
    const arena = everyArena(next).find((one) => arenaId(one) === here) as Api["Arena"];
    const item = find({ ...next, arena, arenas: [] }, kind, from);
    if (item) item.id = to;
    for (const trigger of listOf(next, "trigger")) {
      if (kind === "region") trigger.region &&= follow(trigger.region);
      for (const action of trigger.actions) {
        if (kind === "door" && action.type === kind) action.door = follow(action.door);
        if (kind === "source" && action.type === kind) action.source = follow(action.source);
      }
      for (const passage of kind === "entry" ? passagesOf(trigger) : [])
        if (arenaLedTo(before, trigger, passage) === here)
          passage.entry_point = follow(passage.entry_point);
    }
    if (kind === "wall") for (const door of arena.doors) door.wall = follow(door.wall);
    if (kind !== "region") return;
    next.treatment.chamber &&= follow(next.treatment.chamber);
    for (const bridge of arena.bridges) {
      bridge.deck = bridge.deck.map(follow);
      for (const ramp of bridge.ramps) ramp.region = follow(ramp.region);
    }
  });
}

export function withArenaRenamed(document: Document, from: string, id: string, label: string) {
  return produce(document, (next) => {
    const arena = everyArena(next).find((one) => arenaId(one) === from) as Api["Arena"];
    Object.assign(arena, { id, label });
    if (id === USUAL_ARENA_ID) delete arena.id;
    if (label === "") delete arena.label;
    const inTriggers = listOf(next, "trigger").flatMap((one) => [one.zone, ...passagesOf(one)]);
    for (const user of [...next.stimuli, ...inTriggers]) if (user?.arena === from) user.arena = id;
  });
}
