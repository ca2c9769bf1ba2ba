import { useWindowEvent } from "@mantine/hooks";
import type { Point } from "@/api/types";
import { isForThePlan } from "@/plan/keys";
import { times } from "@/plan/shapes";
import { notifyFailed } from "@/ui/notify";
import { type Editor, useEditor } from "../context";
import { shownSheet } from "../draft";
import { whyNotUse } from "./access";
import { commandsOf } from "./commands";
import { everything } from "./operations/members";
import { finishCorners } from "./stage/drawing";
import { ANGLE_STEP } from "./stage/pointer";
import { AT_REST, chooseTool, useBuilder, useGrid } from "./store";
import { ALL_TOOLS, TOOLS } from "./tools";

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

type Action = (() => void) | undefined;

function backOut({ draft }: Editor) {
  const { pressed, corners, mouth, tool } = useBuilder.getState();
  if (pressed || corners.length > 0) useBuilder.setState(AT_REST);
  else if (mouth) useBuilder.setState({ mouth: undefined });
  else if (tool !== "select") chooseTool("select");
  else draft.getState().select([]);
}

function actionFor(editor: Editor, event: KeyboardEvent): Action {
  const commands = commandsOf(editor);
  const { selection, select } = editor.draft.getState();
  const { corners, tool } = useBuilder.getState();
  const { grid, snapping } = useGrid.getState();
  const key = event.key.toUpperCase();

  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    const textIsSelected = getSelection()?.isCollapsed === false;
    const chords: Record<string, Action> = {
      A: () => select(everything(shownSheet(editor.draft.getState()))),
      C: textIsSelected ? undefined : commands.copy,
      X: commands.cut,
      V: commands.paste,
      D: commands.duplicate,
    };
    return event.shiftKey ? undefined : chords[key];
  }

  const arrow = ARROWS[event.key];
  if (arrow) {
    const step = (snapping ? grid : 1) * (event.shiftKey ? 5 : 1);
    if (selection.length === 0) return undefined;
    return () => commands.nudge(times(arrow, event.altKey ? 0.1 : step));
  }

  const chosen = ALL_TOOLS.find((name) => TOOLS[name].key === key);
  if (chosen && !event.altKey) {
    const refusal = whyNotUse(editor, chosen);
    return () => (refusal ? notifyFailed(refusal) : chooseTool(chosen));
  }

  const erase =
    tool === "polygon" && corners.length > 0
      ? () => useBuilder.setState({ corners: corners.slice(0, -1) })
      : commands.remove;
  const keys: Record<string, Action> = {
    ESCAPE: () => backOut(editor),
    ENTER: corners.length > 0 ? () => finishCorners(editor) : undefined,
    DELETE: erase,
    BACKSPACE: erase,
    "[": () => commands.rotate(-ANGLE_STEP),
    "]": () => commands.rotate(ANGLE_STEP),
    "{": () => commands.rotate(-90),
    "}": () => commands.rotate(90),
    G: () => useGrid.setState({ snapping: !snapping }),
    "?": () => useBuilder.setState({ helping: true }),
  };
  return keys[key];
}

export function useShortcuts(): void {
  const editor = useEditor();
  useWindowEvent("keydown", (event) => {
    const action = isForThePlan(event) && actionFor(editor, event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  // An arrow key that is held down is one step to undo.
  useWindowEvent("keyup", (event) => {
    const { gesture, endGesture } = editor.draft.getState();
    if (gesture === "nudge" && event.key in ARROWS) endGesture();
  });
}
