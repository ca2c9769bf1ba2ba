import { Tooltip } from "@mantine/core";
import { type KeyboardEvent, useRef } from "react";
import type { Point } from "@/api/types";
import { type Path, pointerTo, setAt } from "@/document/paths";
import { isSame, type Thing } from "@/document/things";
import { useView } from "@/plan/view";
import { useDraft, useEditor } from "../context";
import { useRefusal } from "../fields/useField";
import classes from "./Setup.module.css";

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface HandleProps {
  label: string;
  thing: Thing;
  path: Path;
  at: Point;
  /** Drawn as a knob, where it does not lie over the thing itself. */
  solid?: boolean;
  /** The value at `path` when it is dragged to a point. */
  dragged: (to: Point) => unknown;
  /** The value after an arrow key: one unit that way, or ten with Shift. */
  nudged: (by: Point) => unknown;
}

/** A point on the plan that sets one value of the draft. */
export function Handle({ label, thing, path, at, solid, dragged, nudged }: HandleProps) {
  const { edit, endGesture, select } = useEditor().draft.getState();
  const { pixel, toFloor } = useView();
  const refusal = useRefusal(path);
  const selected = useDraft((draft) => draft.selection.some((one) => isSame(one, thing)));
  const grip = useRef<Point>(null);

  function set(value: unknown) {
    if (!refusal)
      edit(label, (document) => setAt(document, path, value), `move ${pointerTo(path)}`);
  }

  function onKeyDown(event: KeyboardEvent) {
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation();
    select([thing]);
    if (arrow) set(nudged(arrow.map((way) => way * (event.shiftKey ? 10 : 1)) as Point));
  }

  return (
    <Tooltip label={refusal} disabled={!refusal}>
      {/* biome-ignore lint/a11y/useSemanticElements: SVG has no button */}
      <circle
        role="button"
        tabIndex={0}
        className={classes.handle}
        cx={at[0]}
        cy={at[1]}
        r={(solid ? 6 : 13) * pixel}
        data-solid={solid}
        data-refused={refusal}
        aria-label={label}
        aria-pressed={solid ? undefined : selected}
        aria-description={refusal ?? "Drag it, or use the arrow keys."}
        onKeyDown={onKeyDown}
        onBlur={endGesture}
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.stopPropagation();
          event.currentTarget.setPointerCapture(event.pointerId);
          const [x, z] = toFloor(event);
          grip.current = [at[0] - x, at[1] - z];
          select([thing]);
        }}
        onPointerMove={(event) => {
          const [x, z] = toFloor(event);
          if (grip.current) set(dragged([x + grip.current[0], z + grip.current[1]]));
        }}
        onLostPointerCapture={() => {
          grip.current = null;
          endGesture();
        }}
      />
    </Tooltip>
  );
}
