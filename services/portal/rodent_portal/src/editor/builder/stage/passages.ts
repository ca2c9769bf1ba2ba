import type { Point } from "@/api/types";
import { arenaId, arenaNamed } from "@/document/arenas";
import { wholeOf } from "@/document/sheets";
import { notifyFailed } from "@/ui/notify";
import type { Editor } from "../../context";
import { shownSheet } from "../../draft";
import { commit } from "../access";
import type { Rect } from "../operations/measures";
import { footprintsOf } from "../operations/members";
import { thingUnder } from "../operations/picking";
import { addEntry, addPair, addPassage } from "../operations/protocol";
import { type Sketch, useBuilder } from "../store";
import type { Gesture, Pointer } from "./pointer";

/**
 * The first drag draws a passage's mouth. Then a drag draws the other mouth of a pair, or a click
 * gives a single passage its entry point. The arena may be changed in between.
 */
export function drawingPassage(
  editor: Editor,
  press: Pointer,
  at: Point,
  boxed: (add: (rect: Rect) => Sketch) => Gesture["drag"],
): Gesture {
  const { reference } = editor;
  const sheet = shownSheet(editor.draft.getState());
  const [document, arena] = [wholeOf(sheet), arenaId(sheet.arena)];
  const { mouth } = useBuilder.getState();
  const label = "Draw a passage";

  if (!mouth || !arenaNamed(document, mouth.arena)) {
    return {
      label,
      drag: boxed((rect) => ({ mouth: { arena, rect } })),
      drop: ({ mouth }) => useBuilder.setState({ mouth }),
      click: () => notifyFailed("Drag out the place where the rat goes in."),
    };
  }
  const finish = (sketch: Sketch) => {
    if (!sketch.document) return;
    commit(editor, label, sketch);
    useBuilder.setState({ mouth: undefined });
  };
  return {
    label,
    drag: boxed((rect) => addPair(reference, document, mouth, { arena, rect })),
    drop: finish,
    click() {
      const hit = thingUnder(footprintsOf(sheet), press.at, press.pixel);
      const entry =
        hit?.kind === "entry"
          ? { id: hit.id, document }
          : addEntry(reference, sheet, { position: at, heading: null });
      const to = { arena, entry_point: entry.id };
      finish(addPassage(reference, wholeOf(entry.document), mouth, to));
    },
  };
}
