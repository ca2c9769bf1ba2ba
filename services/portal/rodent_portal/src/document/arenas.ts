import type { Api, Document, Source } from "@/api/types";
import type { Path } from "./paths";

/** The id of an arena that names none. */
export const USUAL_ARENA_ID = "main";

export const everyArena = (document: Document): Api["Arena"][] => [
  document.arena,
  ...(document.arenas ?? []),
];

export const arenaId = (arena: Api["Arena"]): string => arena.id ?? USUAL_ARENA_ID;

export const arenaName = (arena: Api["Arena"]): string => arena.label || arenaId(arena);

/** Null names the first. */
export const arenaNamed = (document: Document, id: string | null | undefined) =>
  id == null ? document.arena : everyArena(document).find((arena) => arenaId(arena) === id);

export function pathOfArena(document: Document, id: string): Path {
  const index = everyArena(document).findIndex((arena) => arenaId(arena) === id);
  return index > 0 ? ["arenas", index - 1] : ["arena"];
}

/** One whose arena does not exist is shown in the first, where it can be mended. */
export const arenaOfSource = (document: Document, source: Source): string =>
  arenaId(arenaNamed(document, source.arena) ?? document.arena);

export function arenaOfTrigger(document: Document, { zone, region }: Api["Trigger"]): string {
  const home = zone
    ? arenaNamed(document, zone.arena)
    : everyArena(document).find(({ regions }) => regions.some(({ id }) => id === region));
  return arenaId(home ?? document.arena);
}

const views = new WeakMap<Document, Map<string, Document>>();

/**
 * One arena as a document of its own, with the sources and triggers that lie in it. The same
 * inputs give the same object. An id that no arena has gives the first.
 */
export function viewOf(document: Document, id: string): Document {
  if (!document.arenas) return document;
  const arena = arenaNamed(document, id) ?? document.arena;
  const shown = arenaId(arena);
  const known = views.get(document) ?? new Map<string, Document>();
  views.set(document, known);
  const { arenas: _, triggers, ...rest } = document;
  const view = known.get(shown) ?? {
    ...rest,
    arena,
    stimuli: document.stimuli.filter((source) => arenaOfSource(document, source) === shown),
    ...(triggers && {
      triggers: triggers.filter((trigger) => arenaOfTrigger(document, trigger) === shown),
    }),
  };
  known.set(shown, view);
  return view;
}
