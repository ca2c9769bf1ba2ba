import { dequal } from "dequal";
import { type Need, whyNot } from "@/api/access";
import type { Document } from "@/api/types";
import { needsAt, needsBetween } from "@/document/schema";
import { wholeOf } from "@/document/sheets";
import { find, type ListedKind, listOf, nameOf, pathOfThing, type Thing } from "@/document/things";
import { notifyDone, notifyFailed } from "@/ui/notify";
import type { Editor } from "../context";
import { shownSheet } from "../draft";
import type { Outcome } from "./operations/measures";
import { renamed } from "./operations/references";
import { draws, type Tool } from "./tools";

const TOOL_NEEDS: Partial<Record<Tool, Need[]>> = {
  trigger: ["simulation"],
  passage: ["simulation", "arena"],
};

export function whyNotChange({ draft, project, reference }: Editor, thing?: Thing) {
  const { document } = draft.getState();
  const apart = thing?.kind === "rat" || thing?.kind === "source" || thing?.kind === "trigger";
  const path = (apart && pathOfThing(document, thing)) || ["arena"];
  return whyNot(project, ...needsAt(reference, document, path));
}

export const whyNotUse = ({ project }: Editor, tool: Tool): string | undefined =>
  draws(tool) ? whyNot(project, ...(TOOL_NEEDS[tool] ?? ["arena"])) : undefined;

/** A change can reach further than its object, as when a trigger names a door that is deleted. */
export const whyNotBecome = ({ draft, project, reference }: Editor, document: Document) =>
  whyNot(project, ...needsBetween(reference, draft.getState().document, document));

export const whyNotRename = (editor: Editor, kind: ListedKind, id: string) =>
  whyNotBecome(editor, renamed(shownSheet(editor.draft.getState()), kind, id, `${id} `));

export const changeable = (editor: Editor, things: Thing[]): Thing[] =>
  things.filter((thing) => !whyNotChange(editor, thing));

/** Puts an outcome into the draft as one step, or says why this member may not. */
export function commit(editor: Editor, label: string, outcome: Partial<Outcome>, gesture?: string) {
  const { document: before, edit, select } = editor.draft.getState();
  const document = wholeOf(outcome.document ?? before);
  if (!dequal(before, document)) {
    const refusal = whyNotBecome(editor, document);
    if (refusal) return notifyFailed(refusal);
    edit(label, () => document, gesture);
  }
  if (outcome.selection) select(outcome.selection);
}

/** Also names the triggers that it changed on the way, since they may be out of sight. */
export function commitRemoval(editor: Editor, label: string, rest: Document, meant: Thing[] = []) {
  const { document: before } = editor.draft.getState();
  commit(editor, label, { document: rest, selection: [] });
  const { document: after } = editor.draft.getState();
  const reached = listOf(before, "trigger")
    .filter((trigger) => !meant.some(({ kind, id }) => kind === "trigger" && id === trigger.id))
    .filter((trigger) => !dequal(trigger, find(after, "trigger", trigger.id)));
  const names = new Intl.ListFormat("en-GB").format(reached.map(nameOf));
  if (names) notifyDone(`This also changed or removed ${names}. Undo brings everything back.`);
}
