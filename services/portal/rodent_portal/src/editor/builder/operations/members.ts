import type { Api, Document, Point } from "@/api/types";
import { isFirst } from "@/document/sheets";
import { type Kind, listOf, RAT, type Thing } from "@/document/things";
import { placeOf } from "@/document/triggers";
import { cornersAround, doorway, regionCorners, type Shape } from "@/plan/shapes";

export type Members = Record<Kind, Set<string>>;

export function idsByKind(things: Thing[]): Members {
  const ids = (kind: Kind) =>
    new Set(things.filter((thing) => thing.kind === kind).map((thing) => thing.id));
  return {
    region: ids("region"),
    wall: ids("wall"),
    door: ids("door"),
    bridge: ids("bridge"),
    entry: ids("entry"),
    source: ids("source"),
    trigger: ids("trigger"),
    rat: ids("rat"),
  };
}

export const partsOf = (bridge: Api["Bridge"]): string[] => [
  ...bridge.deck,
  ...bridge.ramps.map((ramp) => ramp.region),
];

/** The things, and what goes with them: a wall takes its doors, and a whole deck its ramps. */
export function membersOf({ arena }: Document, things: Thing[]): Members {
  const members = idsByKind(things);
  for (const bridge of arena.bridges) {
    if (members.bridge.has(bridge.id) || bridge.deck.every((id) => members.region.has(id))) {
      members.bridge.add(bridge.id);
      for (const id of partsOf(bridge)) members.region.add(id);
    }
  }
  for (const door of arena.doors) if (members.wall.has(door.wall)) members.door.add(door.id);
  return members;
}

export function everything(document: Document): Thing[] {
  const kinds = ["region", "wall", "door", "source", "entry", "trigger"] as const;
  return [
    ...kinds.flatMap((kind) => listOf(document, kind).map(({ id }) => ({ kind, id }))),
    ...(isFirst(document) ? [RAT] : []),
  ];
}

export interface Footprint extends Thing {
  /** What it covers. The rat, a source and an entry point are one point. */
  corners: Point[];
  /** The points by which it snaps. */
  anchors: Point[];
}

export function footprintsOf(document: Document, things = everything(document)): Footprint[] {
  const { arena, stimuli, rat } = document;
  const ids = idsByKind(things);
  for (const bridge of arena.bridges.filter(({ id }) => ids.bridge.has(id)))
    for (const id of partsOf(bridge)) ids.region.add(id);
  const found: Footprint[] = [];
  const add = (kind: Kind, id: string, corners: Point[], anchors = corners) =>
    found.push({ kind, id, corners, anchors });
  const addShape = (kind: Kind, id: string, shape: Shape) =>
    add(
      kind,
      id,
      regionCorners(shape),
      shape.circle ? [shape.circle.slice(0, 2) as Point] : undefined,
    );
  for (const region of arena.regions.filter(({ id }) => ids.region.has(id)))
    addShape("region", region.id, region);
  for (const wall of arena.walls.filter(({ id }) => ids.wall.has(id)))
    add("wall", wall.id, cornersAround(wall, wall.thickness), [wall.start, wall.end]);
  const walls = new Map(arena.walls.map((wall) => [wall.id, wall]));
  for (const door of arena.doors.filter(({ id }) => ids.door.has(id))) {
    const wall = walls.get(door.wall);
    const corners = wall ? cornersAround(doorway(door, wall), wall.thickness) : [door.position];
    add("door", door.id, corners, [door.position]);
  }
  for (const { id, position } of stimuli) if (ids.source.has(id)) add("source", id, [position]);
  for (const { id, position } of listOf(document, "entry"))
    if (ids.entry.has(id)) add("entry", id, [position]);
  for (const trigger of listOf(document, "trigger").filter(({ id }) => ids.trigger.has(id))) {
    const place = placeOf(document, trigger);
    if (place) addShape("trigger", trigger.id, place);
  }
  if (ids.rat.size > 0) add("rat", RAT.id, [rat.start]);
  return found;
}

export const anchorsOf = (document: Document, things: Thing[]): Point[] =>
  footprintsOf(document, things).flatMap((footprint) => footprint.anchors);
