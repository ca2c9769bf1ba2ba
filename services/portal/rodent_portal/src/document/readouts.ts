import type { Document } from "@/api/types";
import { setAt, valueAt } from "./paths";
import { withList } from "./sheets";

export type Readout = NonNullable<Document["readouts"]>[number];
export type Named = "region" | "read-out";

/** The fields in which a read-out lists each kind of name. */
const LISTS: Record<Named, string[]> = {
  region: ["regions", "against", "until"],
  "read-out": ["of", "over"],
};

function withNames(readout: Readout, kind: Named, change: (name: string) => string | []) {
  const changed = { ...readout };
  for (const key of LISTS[kind]) {
    const names = valueAt(readout, [key]) as string[] | undefined;
    if (!names?.length) continue;
    const kept = names.flatMap(change);
    // An emptied `regions` would mean the whole floor. An emptied `until` only never stops it.
    if (kept.length === 0 && key !== "until") return [];
    setAt(changed, [key], kept);
  }
  return changed;
}

/** A read-out goes when nothing is left for it to measure, and so may a ratio of it. */
export function readoutsWithout(document: Document, kind: Named, gone: Set<string>): Document {
  const { readouts } = document;
  if (!readouts || gone.size === 0) return document;
  const kept = readouts
    .filter(({ id }) => !(kind === "read-out" && gone.has(id)))
    .flatMap((readout) => withNames(readout, kind, (name) => (gone.has(name) ? [] : name)));
  const rest = withList(document, "readouts", kept);
  const lost = readouts.filter(({ id }) => !kept.some((readout) => readout.id === id));
  return kind === "region"
    ? readoutsWithout(rest, "read-out", new Set(lost.map(({ id }) => id)))
    : rest;
}

/** With an id changed wherever a read-out has or names it. */
export function readoutsRenamed(document: Document, kind: Named, from: string, to: string) {
  const follow = (name: string) => (name === from ? to : name);
  const readouts = (document.readouts ?? [])
    .flatMap((readout) => withNames(readout, kind, follow))
    .map((readout) => (kind === "read-out" ? { ...readout, id: follow(readout.id) } : readout));
  return withList(document, "readouts", readouts);
}
