import { Text } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { type PointerEvent, useMemo, useState } from "react";
import type { Point } from "@/api/types";
import { boundsOf } from "@/plan/shapes";
import { formatNumber } from "@/ui/format";
import { CORNERS, movedCorner, rounded } from "./corners";
import classes from "./Import.module.css";
import type { Options } from "./requests";

const MARGIN_PIXELS = 64;

interface FileViewProps {
  points: Point[];
  options: Options;
  yUp?: boolean;
  onMark: (marks: Options) => void;
}

/** The detections in the file's own coordinates, with a handle for each mark of the floor. */
export function FileView({ points, options: { corners, origin }, yUp, onMark }: FileViewProps) {
  const { ref, width, height } = useElementSize();
  const [dragged, setDragged] = useState<{ index: number; to: Point }>();
  const marks: Point[] = corners ?? (origin ? [origin] : []);
  const { low, high, centre } = boundsOf(points.length > 0 ? [...points, ...marks] : [[0, 0]]);
  const room = (pixels: number) => Math.max(pixels - 2 * MARGIN_PIXELS, 50);
  const pixel = Math.max((high[0] - low[0]) / room(width), (high[1] - low[1]) / room(height)) || 1;
  const [[midX, midY], down] = [centre, yUp ? -pixel : pixel];
  const onScreen = useMemo(
    () =>
      ([x, y]: Point): Point => [(x - midX) / pixel + width / 2, (y - midY) / down + height / 2],
    [midX, midY, pixel, down, width, height],
  );
  const dots = useMemo(
    () => points.map((point) => `M${onScreen(point).map((at) => at.toFixed(1))}h0`).join(""),
    [points, onScreen],
  );

  function inFile({ clientX, clientY, currentTarget }: PointerEvent<SVGElement>): Point {
    const { x, y } = (currentTarget.ownerSVGElement as SVGSVGElement).getBoundingClientRect();
    const [across, along] = [clientX - x - width / 2, clientY - y - height / 2];
    return rounded([midX + across * pixel, midY + along * down], pixel * room(width));
  }

  function drop(event: PointerEvent<SVGElement>) {
    if (!dragged) return;
    const to = inFile(event);
    onMark(corners ? movedCorner(corners, dragged.index, to) : { origin: to });
    setDragged(undefined);
  }

  const shown = (dragged ? marks.with(dragged.index, dragged.to) : marks).map(onScreen);
  const extent = useMemo(() => extentInWords(points), [points]);
  return (
    <figure className={classes.view}>
      <figcaption>
        In the file{" "}
        <Text span inherit c="dimmed" fw={400}>
          {extent}
        </Text>
      </figcaption>
      <div ref={ref}>
        <svg role="img" aria-label="The detections in the file" className={classes.file}>
          <path className={classes.dots} d={dots} />
          {corners && <polygon className={classes.outline} points={shown.join(" ")} />}
          {shown.map(([x, y], index) => (
            <g key={CORNERS[index]} transform={`translate(${x} ${y})`}>
              <text y={index < 2 ? -16 : 25}>{CORNERS[index]}</text>
              <circle
                className={classes.handle}
                data-corner={CORNERS[index]}
                r={9}
                onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
                onPointerMove={(event) =>
                  event.currentTarget.hasPointerCapture(event.pointerId) &&
                  setDragged({ index, to: inFile(event) })
                }
                onPointerUp={drop}
                onPointerCancel={() => setDragged(undefined)}
              />
            </g>
          ))}
        </svg>
      </div>
    </figure>
  );
}

function extentInWords(points: Point[]): string {
  if (points.length === 0) return "";
  const { low, high } = boundsOf(points);
  const span = (axis: 0 | 1) => `${formatNumber(low[axis], 1)} to ${formatNumber(high[axis], 1)}`;
  return `x ${span(0)}, y ${span(1)}`;
}
