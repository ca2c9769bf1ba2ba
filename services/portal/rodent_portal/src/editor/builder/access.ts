import { dequal } from "dequal";
import { type Need, whyNot } from "@/api/access";
import type { Document } from "@/api/types";
import { needsAt, needsBetween } from "@/document/schema";
import { wholeOf } from "@/document/sheets";
import { type ListedKind, nameOf, pathOfThing, type Thing } from "@/document/things";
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

/** Also names the triggers and read-outs that it changed on the way, as they may be out of sight. */
export function commitRemoval(
  editor: Editor,
  label: string,
  rest: Document,
  meant: { kind: string; id: string }[] = [],
) {
  const { document: before } = editor.draft.getState();
  commit(editor, label, { document: rest, selection: [] });
  const { document: after } = editor.draft.getState();
  const changed = (kind: string, key: "triggers" | "readouts") =>
    (before[key] ?? [])
      .filter(({ id }) => !meant.some((one) => one.kind === kind && one.id === id))
      .filter((item) => !after[key]?.some((same) => dequal(same, item)));
  const reached = [...changed("trigger", "triggers"), ...changed("read-out", "readouts")];
  const names = new Intl.ListFormat("en-GB").format(reached.map(nameOf));
  if (names) notifyDone(`This also changed or removed ${names}. Undo brings everything back.`);
}
