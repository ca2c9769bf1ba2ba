import { Tooltip } from "@mantine/core";
import { clamp } from "@mantine/hooks";
import type { KeyboardEvent, MouseEvent } from "react";
import { type Path, pointerTo, setAt } from "@/document/paths";
import { formatSeconds } from "@/ui/clock";
import { useDraft, useEditor } from "../context";
import { useRefusal } from "../fields/useField";
import classes from "./Timeline.module.css";

const NUDGES: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -100,
  PageUp: 100,
  Home: -Infinity,
  End: Infinity,
};

export const shareOfRun = (step: number, steps: number): string =>
  `${100 * Math.min(step / steps, 1)}%`;

/** The step under the pointer, as round as the track's width calls for. */
export function stepAt({ clientX }: MouseEvent, track: Element, steps: number): number {
  const { left, width } = track.getBoundingClientRect();
  const grain = 10 ** Math.max(Math.ceil(Math.log10(steps / width)), 0);
  return clamp(Math.round((((clientX - left) / width) * steps) / grain) * grain, 0, steps - 1);
}

interface MarkerProps {
  label: string;
  /** Of its step. */
  path: Path;
  step: number;
  room: [number, number];
  onDelete?: () => void;
}

/** A moment on a track, which the pointer and the keyboard can move. */
export function Marker({ label, path, step, room, onDelete }: MarkerProps) {
  const { edit, endGesture } = useEditor().draft.getState();
  const { steps, dt } = useDraft((draft) => draft.document.simulation);
  const refusal = useRefusal(path);
  const when = `${formatSeconds(step * dt)}, step ${step}`;

  function move(to: number) {
    if (refusal) return;
    const gesture = `move ${pointerTo(path)}`;
    edit("Change the schedule", (document) => setAt(document, path, clamp(to, ...room)), gesture);
  }

  function onKeyDown(event: KeyboardEvent) {
    const nudge = NUDGES[event.key];
    if (nudge) move(step + nudge * (event.shiftKey ? 10 : 1));
    else if (!["Delete", "Backspace"].includes(event.key)) return;
    else if (!refusal) onDelete?.();
    event.preventDefault();
  }

  return (
    <Tooltip label={`${label} at ${when}. ${refusal ?? ""}`}>
      <div
        role="slider"
        tabIndex={0}
        className={classes.marker}
        style={{ left: shareOfRun(step, steps) }}
        aria-label={label}
        aria-valuemin={room[0]}
        aria-valuemax={room[1]}
        aria-valuenow={step}
        aria-valuetext={when}
        aria-disabled={refusal !== undefined}
        aria-description={refusal}
        onKeyDown={onKeyDown}
        onBlur={endGesture}
        onDoubleClick={(event) => {
          event.stopPropagation();
          if (!refusal) onDelete?.();
        }}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={(event) => {
          const marker = event.currentTarget;
          if (marker.hasPointerCapture(event.pointerId))
            move(stepAt(event, marker.parentElement as Element, steps));
        }}
        onLostPointerCapture={endGesture}
      />
    </Tooltip>
  );
}
