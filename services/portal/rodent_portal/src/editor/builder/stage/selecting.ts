import type { Point } from "@/api/types";
import { find, isSame, type Thing } from "@/document/things";
import { distance, minus, plus } from "@/plan/shapes";
import type { Editor } from "../../context";
import { shownSheet } from "../../draft";
import { changeable, whyNotChange } from "../access";
import { least } from "../operations/measures";
import { anchorsOf, footprintsOf, idsByKind } from "../operations/members";
import { moved, shift } from "../operations/moving";
import { badgeUnder, thingsBetween, thingUnder } from "../operations/picking";
import { type Gesture, type Pointer, pointReadout, snapperFor } from "./pointer";

export const toggled = (selection: Thing[], thing: Thing): Thing[] =>
  selection.some((other) => isSame(other, thing))
    ? selection.filter((other) => !isSame(other, thing))
    : [...selection, thing];

/** What a press begins with the select tool: a move, or a box around things. */
export function selecting(editor: Editor, press: Pointer): Gesture {
  const { selection, select } = editor.draft.getState();
  const document = shownSheet(editor.draft.getState());
  const hit =
    badgeUnder(document, press.at, press.pixel) ??
    thingUnder(footprintsOf(document), press.at, press.pixel);

  if (!hit || press.shift) {
    const kept = press.shift ? selection : [];
    const keptIds = idsByKind(kept);
    return {
      label: "Select",
      click: () => select(hit ? toggled(selection, hit) : kept),
      drag({ at }) {
        const boxed = thingsBetween(document, press.at, at);
        const added = boxed.filter(({ kind, id }) => !keptIds[kind].has(id));
        return { marquee: [press.at, at], selection: [...kept, ...added] };
      },
    };
  }

  const isHeld = footprintsOf(document, selection).some((thing) => isSame(thing, hit));
  const held = isHeld ? selection : [hit];
  select(held);
  const watched = hit.kind === "trigger" && find(document, "trigger", hit.id)?.region;
  const refusal = whyNotChange(editor, hit) ?? (watched && `It stays on the region ${watched}.`);
  const things = changeable(editor, held);
  const snap = snapperFor(document, things);
  const anchor = least(anchorsOf(document, [hit]), (point) => distance(point, press.at)) as Point;
  return {
    label: "Move",
    click: () => select([hit]),
    drag(pointer) {
      if (refusal) return { at: pointer.at, readout: refusal };
      const at = snap({ ...pointer, at: plus(anchor, minus(pointer.at, press.at)) });
      const next = moved(document, things, shift(minus(at, anchor)));
      const shown = (hit.kind === "door" && anchorsOf(next, [hit])[0]) || at;
      return { at: shown, readout: pointReadout(shown), document: next };
    },
  };
}
