import type { Api, Document, Source } from "@/api/types";
import { type Path, valueAt } from "./paths";

interface Listed {
  region: Api["Region"];
  wall: Api["Wall"];
  door: Api["Door"];
  bridge: Api["Bridge"];
  source: Source;
}
export type ListedKind = keyof Listed;
export type Kind = ListedKind | "rat";

/** Something on the plan. It goes by id, since positions in a list do not last. */
export interface Thing {
  kind: Kind;
  id: string;
}

export const RAT: Thing = { kind: "rat", id: "rat" };

const LISTS: Record<ListedKind, Path> = {
  region: ["arena", "regions"],
  wall: ["arena", "walls"],
  door: ["arena", "doors"],
  bridge: ["arena", "bridges"],
  source: ["stimuli"],
};

export function listOf<K extends ListedKind>(document: Document, kind: K): Listed[K][] {
  return valueAt(document, LISTS[kind]) as Listed[K][];
}

export function find<K extends ListedKind>(document: Document, kind: K, id: string) {
  return listOf(document, kind).find((item) => item.id === id);
}

/** Undefined once it has been deleted. */
export function pathOfThing(document: Document, { kind, id }: Thing): Path | undefined {
  if (kind === "rat") return ["rat"];
  const index = listOf(document, kind).findIndex((item) => item.id === id);
  return index < 0 ? undefined : [...LISTS[kind], index];
}

/** The thing that a path leads to, or into. */
export function thingAt(document: Document, path: Path): Thing | undefined {
  if (path[0] === "rat") return RAT;
  for (const [kind, list] of Object.entries(LISTS) as [ListedKind, Path][]) {
    if (list.every((key, depth) => key === path[depth])) {
      const item = listOf(document, kind)[Number(path[list.length])];
      return item && { kind, id: item.id };
    }
  }
  return undefined;
}

export const isSame = (a: Thing, b: Thing): boolean => a.kind === b.kind && a.id === b.id;

export const nameOf = (item: { id: string; label: string }): string => item.label || item.id;

/** The first of `stem_1`, `stem_2`, ... that no item has. */
export function freeId(items: readonly { id: string }[], stem: string): string {
  const taken = new Set(items.map((item) => item.id));
  let number = 1;
  while (taken.has(`${stem}_${number}`)) number++;
  return `${stem}_${number}`;
}
