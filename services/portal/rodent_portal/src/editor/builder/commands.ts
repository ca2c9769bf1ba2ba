import type { Point } from "@/api/types";
import type { Thing } from "@/document/things";
import { times } from "@/plan/shapes";
import { notifyFailed } from "@/ui/notify";
import type { Editor } from "../context";
import { shownSheet } from "../draft";
import { changeable, commit, commitRemoval, whyNotChange } from "./access";
import { type Copy, pasted } from "./operations/copying";
import { moved, pivotOf, shift, turn } from "./operations/moving";
import { without } from "./operations/references";
import { useBuilder, useGrid } from "./store";

/** Why nothing in the selection can be changed, if nothing can. */
export function whyNotSelection(editor: Editor, selection: Thing[]): string | undefined {
  if (selection.length === 0) return whyNotChange(editor) ?? "Select something first.";
  const refused = selection.every((thing) => whyNotChange(editor, thing));
  return refused ? whyNotChange(editor, selection[0]) : undefined;
}

/** What can be done to the selection, from a button or a key. Each acts on the part that the member may change. */
export function commandsOf(editor: Editor) {
  const sheet = () => shownSheet(editor.draft.getState());

  function onSelection(act: (held: Copy) => void) {
    const { selection } = editor.draft.getState();
    if (selection.length === 0) return;
    const refusal = whyNotSelection(editor, selection);
    if (refusal) notifyFailed(refusal);
    else act({ from: sheet(), things: changeable(editor, selection) });
  }

  function place(label: string, copy: Copy, steps: number) {
    const offset = times([1, 1], steps * useGrid.getState().grid);
    commit(editor, label, pasted(sheet(), copy, offset));
  }

  function remove(label: string, { from, things }: Copy) {
    commitRemoval(editor, label, without(from, things), things);
  }

  return {
    nudge: (by: Point) =>
      onSelection(({ from, things }) =>
        commit(editor, "Move", { document: moved(from, things, shift(by)) }, "nudge"),
      ),
    rotate: (degrees: number) =>
      onSelection(({ from, things }) => {
        const document = moved(from, things, turn(pivotOf(from, things), degrees));
        commit(editor, "Rotate", { document });
      }),
    duplicate: () => onSelection((held) => place("Duplicate", held, 2)),
    remove: () => onSelection((held) => remove("Delete", held)),
    copy() {
      const [from, things] = [sheet(), editor.draft.getState().selection];
      if (things.length > 0) useBuilder.setState({ clipboard: { from, things, pastes: 1 } });
    },
    cut: () =>
      onSelection((held) => {
        useBuilder.setState({ clipboard: { ...held, pastes: 0 } });
        remove("Cut", held);
      }),
    paste() {
      const { clipboard } = useBuilder.getState();
      if (!clipboard) return;
      place("Paste", clipboard, 2 * clipboard.pastes);
      useBuilder.setState({ clipboard: { ...clipboard, pastes: clipboard.pastes + 1 } });
    },
  };
}
