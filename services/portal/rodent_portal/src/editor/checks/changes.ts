import { dequal } from "dequal";
import type { Document } from "@/api/types";
import { isFirst, sheetOf } from "@/document/sheets";
import { listOf, RAT, type Thing } from "@/document/things";

const DRAWN = ["region", "wall", "door", "entry", "source", "trigger"] as const;

/** What is new or different in one arena. */
export function changedIn(arena: string, before: Document, after: Document): Thing[] {
  const [was, is] = [sheetOf(before, arena), sheetOf(after, arena)];
  const changed: Thing[] = isFirst(is) && !dequal(was.rat, is.rat) ? [RAT] : [];
  for (const kind of DRAWN) {
    const old = new Map(listOf(was, kind).map((item) => [item.id, item]));
    const items = listOf(is, kind).filter((item) => !dequal(item, old.get(item.id)));
    changed.push(...items.map(({ id }) => ({ kind, id })));
  }
  return changed;
}
