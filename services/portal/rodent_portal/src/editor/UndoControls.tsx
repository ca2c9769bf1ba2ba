import { Group } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { Redo2, Undo2 } from "lucide-react";
import { IconButton } from "@/ui/guarded";
import { useDraft, useEditor } from "./context";

export function UndoControls() {
  const { undo, redo } = useEditor().draft.getState();
  const undone = useDraft((draft) => draft.past.at(-1)?.label);
  const redone = useDraft((draft) => draft.future.at(-1)?.label);

  useWindowEvent("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["y", "z"].includes(key)) return;
    // A field of the draft is undone with the draft. Any other text box keeps the browser's undo.
    const isElsewhere = (event.target as Element).closest(
      "[role=dialog], :is(input[type=text], input:not([type]), input[type=search], textarea):not([data-pointer])",
    );
    if (isElsewhere) return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo)();
  });

  return (
    <Group gap={2} wrap="nowrap">
      <IconButton
        label="Undo"
        shortcut={`${undone}, Ctrl+Z`}
        whyNot={!undone && "There is nothing to undo."}
        onClick={undo}
      >
        <Undo2 />
      </IconButton>
      <IconButton
        label="Redo"
        shortcut={`${redone}, Ctrl+Shift+Z`}
        whyNot={!redone && "There is nothing to redo."}
        onClick={redo}
      >
        <Redo2 />
      </IconButton>
    </Group>
  );
}
