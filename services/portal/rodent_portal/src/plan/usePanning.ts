import { useWindowEvent } from "@mantine/hooks";
import { type PointerEvent, useRef, useState } from "react";
import type { Point } from "@/api/types";
import { isForThePlan } from "./keys";
import { boundsOf, distance } from "./shapes";

const MIDDLE_BUTTON = 1;

/** Takes the screen point `from` to `to`, and magnifies about it. */
type Carry = (from: Point, to: Point, factor: number) => void;

/** Pans by a drag that no layer takes. The space bar, the middle button and a pinch go before the layers. */
export function usePanning(carry: Carry) {
  const pressed = useRef(new Map<number, Point>());
  const [panning, setPanning] = useState(false);
  const [spaceHeld, setSpaceHeld] = useState(false);
  const panned = useRef(false);

  useWindowEvent("keydown", (event) => {
    if (event.key === " " && isForThePlan(event)) setSpaceHeld(true);
  });
  useWindowEvent("keyup", (event) => {
    if (event.key !== " ") return;
    if (spaceHeld && panned.current) event.preventDefault(); // or the focused button is pressed
    panned.current = false;
    setSpaceHeld(false);
  });
  useWindowEvent("blur", () => setSpaceHeld(false));

  function grab(event: PointerEvent) {
    event.stopPropagation();
    for (const id of pressed.current.keys()) event.currentTarget.setPointerCapture(id);
    panned.current = spaceHeld;
    setPanning(true);
  }

  function release(event: PointerEvent) {
    pressed.current.delete(event.pointerId);
    if (pressed.current.size === 0) setPanning(false);
  }

  return {
    "data-panning": panning ? "now" : spaceHeld ? "ready" : undefined,
    onPointerDownCapture(event: PointerEvent) {
      if (event.isPrimary) pressed.current.clear();
      pressed.current.set(event.pointerId, [event.clientX, event.clientY]);
      if (spaceHeld || event.button === MIDDLE_BUTTON || pressed.current.size > 1) grab(event);
    },
    onPointerDown(event: PointerEvent) {
      if (event.button === 0) grab(event);
    },
    onPointerMoveCapture(event: PointerEvent) {
      if (!pressed.current.has(event.pointerId)) return;
      const before = boundsOf([...pressed.current.values()]);
      pressed.current.set(event.pointerId, [event.clientX, event.clientY]);
      if (!panning) return;
      const after = boundsOf([...pressed.current.values()]);
      const [was, is] = [distance(before.low, before.high), distance(after.low, after.high)];
      carry(before.centre, after.centre, was && is ? is / was : 1);
    },
    onPointerUpCapture: release,
    onPointerCancelCapture: release,
  };
}
