import { dequal } from "dequal";
import { whyNot } from "@/api/access";
import { needAt, needsBetween } from "@/document/schema";
import { pathOfThing, type Thing } from "@/document/things";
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

/** Puts an outcome into the draft as one step, or says why this member may not. */
export function commit(editor: Editor, label: string, outcome: Partial<Outcome>, gesture?: string) {
  const { document: before, edit, select } = editor.draft.getState();
  const { document = before, selection } = outcome;
  if (!dequal(before, document)) {
    // A change to the arena can reach further, as when the treatment's chamber is deleted.
    const refusal = whyNot(editor.project, ...needsBetween(editor.reference, before, document));
    if (refusal) return notifyFailed(refusal);
    edit(label, () => document, gesture);
  }
  if (selection) select(selection);
}
