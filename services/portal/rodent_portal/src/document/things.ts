import type { Api, Document, Source } from "@/api/types";
import { arenaId, arenaOfSource, arenaOfTrigger, everyArena, pathOfArena } from "./arenas";
import { type Path, valueAt } from "./paths";

interface Listed {
  region: Api["Region"];
  wall: Api["Wall"];
  door: Api["Door"];
  bridge: Api["Bridge"];
  entry: Api["EntryPoint"];
  source: Source;
  trigger: Api["Trigger"];
}
export type ListedKind = keyof Listed;
export type Kind = ListedKind | "rat";

/** Something on the plan. It goes by id, since positions in a list do not last. */
export interface Thing {
  kind: Kind;
  id: string;
}

export const RAT: Thing = { kind: "rat", id: "rat" };

const LISTS: Record<ListedKind, { key: string; inArena: boolean }> = {
  region: { key: "regions", inArena: true },
  wall: { key: "walls", inArena: true },
  door: { key: "doors", inArena: true },
  bridge: { key: "bridges", inArena: true },
  entry: { key: "entry_points", inArena: true },
  source: { key: "stimuli", inArena: false },
  trigger: { key: "triggers", inArena: false },
};
const KINDS = Object.keys(LISTS) as ListedKind[];

/** Where a kind is listed: in the document, or in each arena, beginning with `preferred`. */
function listsOf(document: Document, kind: ListedKind, preferred?: string): Path[] {
  const { key, inArena } = LISTS[kind];
  if (!inArena) return [[key]];
  const ids = new Set([...(preferred ? [preferred] : []), ...everyArena(document).map(arenaId)]);
  return [...ids].map((id) => [...pathOfArena(document, id), key]);
}

const listAt = <K extends ListedKind>(document: Document, list: Path) =>
  (valueAt(document, list) ?? []) as Listed[K][];

/** Those of every arena. */
export function listOf<K extends ListedKind>(document: Document, kind: K): Listed[K][] {
  const lists = listsOf(document, kind).map((list) => listAt<K>(document, list));
  return lists.length === 1 ? (lists[0] as Listed[K][]) : lists.flat();
}

/** Entry points of two arenas may share an id: to tell them apart, search an arena's view. */
export function find<K extends ListedKind>(document: Document, kind: K, id: string | null) {
  return listOf(document, kind).find((item) => item.id === id);
}

/** Undefined once it has been deleted. Of entry points with one id, that of `arena` is meant. */
export function pathOfThing(
  document: Document,
  { kind, id }: Thing,
  arena?: string,
): Path | undefined {
  if (kind === "rat") return ["rat"];
  for (const list of listsOf(document, kind, arena)) {
    const index = listAt(document, list).findIndex((item) => item.id === id);
    if (index >= 0) return [...list, index];
  }
  return undefined;
}

/** The thing that a path leads to, or into. */
export function thingAt(document: Document, path: Path): Thing | undefined {
  if (path[0] === "rat") return RAT;
  for (const kind of KINDS) {
    for (const list of listsOf(document, kind)) {
      if (list.every((key, depth) => String(key) === String(path[depth]))) {
        const item = listAt(document, list)[Number(path[list.length])];
        return item && { kind, id: item.id };
      }
    }
  }
  return undefined;
}

/** The id of the arena that a path leads into, or in which its thing lies. */
export function arenaAt(document: Document, [key, index]: Path): string | undefined {
  if (key === "arena" || key === "rat") return arenaId(document.arena);
  const item = index === undefined ? undefined : valueAt(document, [key as string, index]);
  if (!item) return undefined;
  if (key === "arenas") return arenaId(item as Api["Arena"]);
  if (key === "stimuli") return arenaOfSource(document, item as Source);
  return key === "triggers" ? arenaOfTrigger(document, item as Api["Trigger"]) : undefined;
}

export const nounOf = (kind: string): string => (kind === "entry" ? "entry point" : kind);

/** Whether the builder is where the value at a path is edited. */
export const isBuilt = ([key]: Path): boolean =>
  key === "arena" || key === "arenas" || key === "triggers";

export const isSame = (a: Thing, b: Thing): boolean => a.kind === b.kind && a.id === b.id;

export const nameOf = (item: { id: string; label: string }): string => item.label || item.id;

/** The first of `stem_1`, `stem_2`, ... that no item has. */
export function freeId(items: readonly { id: string }[], stem: string): string {
  const taken = new Set(items.map((item) => item.id));
  let number = 1;
  while (taken.has(`${stem}_${number}`)) number++;
  return `${stem}_${number}`;
}
