import { useWindowEvent } from "@mantine/hooks";
import { type PointerEvent, useEffect, useEffectEvent, useMemo, useRef } from "react";
import { isFirst, sheetOf, wholeOf } from "@/document/sheets";
import { Arena } from "@/plan/layers";
import { distance } from "@/plan/shapes";
import { useSight, useView } from "@/plan/view";
import { useArenaId, useDraft, useEditor, useSheet } from "../../context";
import { shownSheet } from "../../draft";
import { changeable, commit, whyNotChange } from "../access";
import { anchorsOf, footprintsOf } from "../operations/members";
import { thingUnder } from "../operations/picking";
import { AT_REST, useBuilder, useGrid } from "../store";
import { draws } from "../tools";
import { drawing } from "./drawing";
import { Grid } from "./Grid";
import { handlesOf } from "./handles";
import { Guides, Handles, Outlines, WaitingMouth } from "./overlays";
import { type Gesture, type Pointer, snapperFor } from "./pointer";
import classes from "./Stage.module.css";
import { selecting } from "./selecting";

const DRAG_PIXELS = 4;

const letGo = () => useBuilder.setState({ pressed: false, sketch: undefined });

/** The arena with the tool's work on it. Pointer events become gestures here. */
export function Stage() {
  const editor = useEditor();
  const { pixel, toFloor } = useView();
  const [document, arena] = [useSheet(), useArenaId()];
  const selection = useDraft((draft) => draft.selection);
  const { tool, sketch, corners, mouth, pressed } = useBuilder();
  const press = useRef<{ gesture: Gesture; from: Pointer; dragged: boolean }>(null);

  const footprints = useMemo(() => footprintsOf(document), [document]);
  const handles = useMemo(() => {
    const things = changeable(editor, selection);
    const refused = things.length === 0 && whyNotChange(editor, selection[0]);
    return tool === "select" && !refused ? handlesOf(document, things, pixel) : [];
  }, [editor, tool, document, selection, pixel]);

  // A sketch is of one sheet. An undo or a change of arena in the middle of a gesture calls it off.
  useEffect(
    () =>
      editor.draft.subscribe((now, before) => {
        if (shownSheet(now) !== shownSheet(before)) useBuilder.setState(AT_REST);
      }),
    [editor],
  );

  // A pinch takes the press away, and its end then never comes to this layer.
  useWindowEvent("pointerup", letGo);
  useWindowEvent("pointercancel", letGo);

  function pointerOf(event: PointerEvent): Pointer {
    const { grid, snapping } = useGrid.getState();
    const step = snapping && !event.altKey ? grid : undefined;
    return { at: toFloor(event), pixel, shift: event.shiftKey, grid: step };
  }

  function gestureAt(pointer: Pointer, target: SVGElement): Gesture {
    if (draws(tool)) return drawing(editor, tool, pointer);
    const handle = handles[Number(target.dataset.handle)];
    if (!handle) return selecting(editor, pointer);
    const snap = snapperFor(document, selection);
    const label = handle.role === "turn" ? "Rotate" : "Resize";
    return { label, drag: (now) => handle.drag(snap(now), now) };
  }

  function onPointerDown(event: PointerEvent<SVGElement>) {
    if (tool === "pan" || event.button !== 0) return;
    event.stopPropagation();
    // A field that is being left puts its value in first, and this press is then of an older plan.
    event.currentTarget.ownerSVGElement?.focus({ preventScroll: true, focusVisible: false });
    if (shownSheet(editor.draft.getState()) !== document) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const from = pointerOf(event);
    press.current = { gesture: gestureAt(from, event.target as SVGElement), from, dragged: false };
    useBuilder.setState({ pressed: true });
  }

  function onPointerMove(event: PointerEvent<SVGElement>) {
    const pointer = pointerOf(event);
    const now = useBuilder.getState().pressed && press.current;
    if (now) {
      // A hand that slips while it clicks a polygon's corner still means a click.
      now.dragged ||= tool !== "polygon" && distance(pointer.at, now.from.at) > DRAG_PIXELS * pixel;
      if (now.dragged) useBuilder.setState({ sketch: now.gesture.drag(pointer) });
    } else if (draws(tool)) {
      if (!event.buttons) useBuilder.setState({ sketch: drawing(editor, tool, pointer).hover });
    } else if (tool === "select") {
      const thing = thingUnder(footprints, pointer.at, pixel);
      event.currentTarget.toggleAttribute("data-movable", !!thing && !whyNotChange(editor, thing));
    }
  }

  function onPointerUp(event: PointerEvent) {
    const now = useBuilder.getState().pressed && press.current;
    if (!now) return;
    letGo();
    const { label, drag, click, drop = (last) => commit(editor, label, last) } = now.gesture;
    if (now.dragged) drop(drag(pointerOf(event)));
    else click?.();
  }

  const shown = sketch?.document ? sheetOf(wholeOf(sketch.document), arena) : document;
  const waiting = sketch?.mouth ?? mouth;
  const grid = useMemo(() => <Grid arena={document.arena} />, [document.arena]);
  return (
    <g
      className={classes.stage}
      data-tool={tool}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onLostPointerCapture={(event) => event.target === event.currentTarget && letGo()}
      onPointerLeave={() => pressed || letGo()}
    >
      <Backdrop />
      <Arena document={shown} rat={isFirst(shown) ? shown.rat : null}>
        {grid}
      </Arena>
      <Outlines document={shown} things={sketch?.selection ?? selection} />
      {waiting?.arena === arena && <WaitingMouth rect={waiting.rect} />}
      {!sketch && <Handles handles={handles} />}
      <Guides sketch={sketch} corners={tool === "polygon" ? corners : corners.slice(-1)} />
    </g>
  );
}

/** Takes presses beside the floor, and keeps the selection in sight. */
function Backdrop() {
  const { draft } = useEditor();
  const { low, high, reveal } = useSight();
  const selection = useDraft((now) => now.selection);
  const show = useEffectEvent((things: typeof selection) => {
    if (!useBuilder.getState().pressed) reveal(anchorsOf(shownSheet(draft.getState()), things));
  });
  useEffect(() => show(selection), [selection]);
  return (
    <rect
      x={low[0]}
      y={low[1]}
      width={high[0] - low[0]}
      height={high[1] - low[1]}
      fill="transparent"
    />
  );
}
