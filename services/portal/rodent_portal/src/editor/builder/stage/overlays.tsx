import { memo } from "react";
import type { Document, Point } from "@/api/types";
import type { Thing } from "@/document/things";
import { useSight, useView } from "@/plan/view";
import { type Rect, rectAround } from "../operations/measures";
import { footprintsOf } from "../operations/members";
import type { Sketch } from "../store";
import type { Handle } from "./handles";
import classes from "./Stage.module.css";

const RING_PIXELS = 15;
const HANDLE_PIXELS = { resize: 4.5, split: 3, turn: 5.5 };

/** One path for the whole selection, however much is in it. */
export const Outlines = memo(function Outlines(props: { document: Document; things: Thing[] }) {
  const { pixel } = useView();
  const radius = RING_PIXELS * pixel;
  const ring = ([x, z]: Point) =>
    `M${x - radius} ${z}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
  const brief = ([x, z]: Point) => `${Math.round(x * 100) / 100} ${Math.round(z * 100) / 100}`;
  const shapes = footprintsOf(props.document, props.things).map(({ corners }) =>
    corners.length === 1 ? ring(corners[0] as Point) : `M${corners.map(brief).join("L")}Z`,
  );
  return <path className={classes.selected} d={shapes.join("")} strokeWidth={2 * pixel} />;
});

export function Handles({ handles }: { handles: Handle[] }) {
  const { pixel } = useView();
  return handles.map(({ at, role }, index) => (
    <g
      // biome-ignore lint/suspicious/noArrayIndexKey: a handle is known by its place in the list
      key={index}
      className={classes.handle}
      data-role={role}
      transform={`translate(${at}) scale(${pixel})`}
    >
      {role === "turn" && <path d="M0 5V20" />}
      <circle r={HANDLE_PIXELS[role]} />
      <circle className={classes.grip} data-handle={index} />
    </g>
  ));
}

/** What shows a gesture's progress: corners so far, the marquee, the snapped point and a measure. */
export function Guides({ sketch = {}, corners }: { sketch?: Sketch; corners: Point[] }) {
  const { pixel } = useView();
  const { at, readout, marquee } = sketch;
  const [x, y, width, height] = marquee ? rectAround(marquee) : [];
  const trail = at ? [...corners, at] : corners;
  return (
    <g className={classes.guides} strokeWidth={1.5 * pixel}>
      {marquee && <rect {...{ x, y, width, height }} />}
      {corners.length > 0 && <polyline points={trail.join(" ")} />}
      {trail.map((point, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: corners are only added at the end
        <circle key={index} cx={point[0]} cy={point[1]} r={3.5 * pixel} />
      ))}
      {at && readout && <Readout at={at} text={readout} />}
    </g>
  );
}

/** The first end of a passage that is being drawn. */
export function WaitingMouth({ rect: [x, y, width, height] }: { rect: Rect }) {
  const { pixel } = useView();
  return <rect className={classes.guides} strokeWidth={1.5 * pixel} {...{ x, y, width, height }} />;
}

function Readout({ at, text }: { at: Point; text: string }) {
  const { pixel } = useView();
  const { low, high } = useSight();
  const width = 6.6 * text.length + 14;
  const left = Math.min(12, (high[0] - at[0]) / pixel - width - 4);
  const top = (at[1] - low[1]) / pixel < 40 ? 16 : -34;
  return (
    <g
      className={classes.readout}
      transform={`translate(${at}) scale(${pixel}) translate(${left} ${top})`}
    >
      <rect width={width} height={22} rx={6} />
      <text x={width / 2} y={11}>
        {text}
      </text>
    </g>
  );
}
