import type { Api, Document } from "@/api/types";
import { arenaId, viewOf } from "./arenas";
import { freeId, type ListedKind, listOf } from "./things";

/**
 * One arena's view, to be edited as if it were the only one. Its sources and triggers may be
 * changed or added to, and not removed. A document with one arena is its own sheet.
 */
export interface Sheet extends Document {
  /** The document that it was taken from. */
  whole?: Document;
}

const sheets = new WeakMap<Document, Sheet>();

/** The same inputs give the same object. No id, or an unknown one, gives the first arena. */
export function sheetOf(whole: Document, id?: string): Sheet {
  if (!whole.arenas) return whole;
  const view = viewOf(whole, id ?? arenaId(whole.arena));
  const sheet = sheets.get(view) ?? { ...view, whole };
  sheets.set(view, sheet);
  return sheet;
}

/** The first arena is where the rat starts. */
export const isFirst = ({ arena, whole }: Sheet): boolean =>
  !whole || arenaId(whole.arena) === arenaId(arena);

/** How a source or a zone says that it lies on this sheet. */
export const homeOn = (sheet: Sheet): string | null =>
  isFirst(sheet) ? null : arenaId(sheet.arena);

/** Documents leave some lists out while they are empty. */
export function withList<Holder extends object, Key extends keyof Holder>(
  holder: Holder,
  key: Key,
  items: Holder[Key] & unknown[],
): Holder {
  const { [key]: _, ...rest } = holder;
  return (items.length > 0 ? { ...holder, [key]: items } : rest) as Holder;
}

/** `all`, with `edited` in the places of `taken`, and any further ones at the end. */
function putBack<Item>(all: Item[] = [], taken: Item[] = [], edited: Item[] = []): Item[] {
  const kept = all.map((item) => edited[taken.indexOf(item)] ?? item);
  return [...kept, ...edited.slice(taken.length)];
}

/** The whole document, with a sheet's edits in it. */
export function wholeOf(sheet: Sheet): Document {
  const { whole, ...edited } = sheet;
  if (!whole) return sheet;
  const taken = viewOf(whole, arenaId(sheet.arena));
  const current = (arena: Api["Arena"]) => (arena === taken.arena ? sheet.arena : arena);
  const document = {
    ...whole,
    ...edited,
    arena: current(whole.arena),
    arenas: whole.arenas?.map(current),
    stimuli: putBack(whole.stimuli, taken.stimuli, sheet.stimuli),
  };
  return withList(document, "triggers", putBack(whole.triggers, taken.triggers, sheet.triggers));
}

/** Those whose ids a new one must avoid: every arena's, unless it is an entry point. */
export const namesakesOf = <K extends ListedKind>(sheet: Sheet, kind: K) =>
  listOf(kind === "entry" ? sheet : wholeOf(sheet), kind);

export const newId = (sheet: Sheet, kind: ListedKind, stem: string = kind): string =>
  freeId(namesakesOf(sheet, kind), stem);
