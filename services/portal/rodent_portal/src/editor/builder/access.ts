import { type Need, whyNot } from "@/api/access";
import type { Document } from "@/api/types";
import { needAt } from "@/document/schema";
import { find, pathOfThing, type Thing } from "@/document/things";
import { notifyFailed } from "@/ui/notify";
import type { Editor } from "../context";
import type { Outcome } from "./operations/measures";

export function whyNotChange({ draft, project, reference }: Editor, thing?: Thing) {
  const { document } = draft.getState();
  const apart = thing?.kind === "rat" || thing?.kind === "source";
  const path = (apart && pathOfThing(document, thing)) || ["arena"];
  return whyNot(project, needAt(reference, document, path));
}

export const changeable = (editor: Editor, things: Thing[]): Thing[] =>
  things.filter((thing) => !whyNotChange(editor, thing));

/** A change to the arena can reach further, as when the treatment's chamber is deleted. */
function needsBetween({ reference }: Editor, before: Document, after: Document): Need[] {
  const differs = (a: unknown, b: unknown) => a !== b && JSON.stringify(a) !== JSON.stringify(b);
  const keys = (["arena", "rat", "treatment"] as const).filter((key) =>
    differs(before[key], after[key]),
  );
  const sources = [...before.stimuli, ...after.stimuli].filter(({ id }) =>
    differs(find(before, "source", id), find(after, "source", id)),
  );
  return [
    ...keys.map((key) => needAt(reference, before, [key])),
    ...sources.map(({ type }) => type),
  ];
}

/** Puts an outcome into the draft as one step, or says why this member may not. */
export function commit(editor: Editor, label: string, outcome: Partial<Outcome>, gesture?: string) {
  const { document: before, edit, select } = editor.draft.getState();
  const { document = before, selection } = outcome;
  const needs = needsBetween(editor, before, document);
  if (needs.length > 0) {
    const refusal = whyNot(editor.project, ...needs);
    if (refusal) return notifyFailed(refusal);
    edit(label, () => document, gesture);
  }
  if (selection) select(selection);
}
