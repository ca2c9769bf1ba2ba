import { Group, Paper } from "@mantine/core";
import { useElementSize, useWindowEvent } from "@mantine/hooks";
import { Maximize, Minus, Plus } from "lucide-react";
import {
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Point } from "@/api/types";
import { formatNumber } from "@/ui/format";
import { IconButton } from "@/ui/guarded";
import { isForThePlan } from "./keys";
import classes from "./Plan.module.css";
import { boundsOf, isWithin, minus, plus, times } from "./shapes";
import { usePanning } from "./usePanning";
import { SightContext, type View, ViewContext } from "./view";

const MARGIN_PIXELS = 48;
const ZOOM_STEP = 1.4;

interface Camera {
  centre: Point;
  pixel: number;
}

interface ViewportProps {
  label: string;
  floor: { width: number; depth: number };
  /** SVG layers, in centimetres. One that handles a press stops its propagation. */
  children: ReactNode;
}

/** A plan that fills its parent. The wheel zooms, and a drag that no layer takes pans. */
export function Viewport({ label, floor, children }: ViewportProps) {
  const { ref: frame, width, height } = useElementSize();
  const svg = useRef<SVGSVGElement>(null);
  const [moved, setMoved] = useState<Camera>();
  const room = (pixels: number) => Math.max(pixels - 2 * MARGIN_PIXELS, 50);
  const fitting = ([across, down]: Point) => Math.max(across / room(width), down / room(height));
  const fitted: Camera = {
    centre: [floor.width / 2, floor.depth / 2],
    pixel: fitting([floor.width, floor.depth]),
  };
  const { centre, pixel } = moved ?? fitted;
  const half = times([width, height], pixel / 2);
  const [low, high] = [minus(centre, half), plus(centre, half)];

  const toFloor: View["toFloor"] = useCallback(({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      svg.current?.getScreenCTM()?.inverse(),
    );
    return [x, y];
  }, []);
  const view = useMemo(() => ({ pixel, toFloor }), [pixel, toFloor]);

  /** `from` and `to` are in pixels from the middle of the frame. */
  function zoom(factor: number, from: Point = [0, 0], to = from) {
    setMoved((now = fitted) => {
      const next = Math.min(Math.max(now.pixel / factor, 0.005), 8 * fitted.pixel);
      return {
        centre: minus(plus(now.centre, times(from, now.pixel)), times(to, next)),
        pixel: next,
      };
    });
  }

  function carry(from: Point, to: Point, factor: number) {
    const { x, y } = (svg.current as SVGSVGElement).getBoundingClientRect();
    const middle: Point = [x + width / 2, y + height / 2];
    zoom(factor, minus(from, middle), minus(to, middle));
  }

  function reveal(points: Point[]) {
    if (points.length === 0) return;
    const sought = boundsOf(points);
    if ([sought.centre, ...points].some((point) => isWithin(point, { low, high }))) return;
    const needed = fitting(minus(sought.high, sought.low));
    setMoved({ centre: sought.centre, pixel: Math.max(pixel, needed) });
  }

  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    const at: Point = [event.clientX, event.clientY];
    carry(at, at, Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 500)));
  });
  useEffect(() => {
    const listening = new AbortController();
    // React's own wheel listener is passive, and could not keep the page from scrolling.
    svg.current?.addEventListener("wheel", onWheel, { signal: listening.signal, passive: false });
    return () => listening.abort();
  }, []);

  useWindowEvent("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || !isForThePlan(event)) return;
    if (event.key === "+" || event.key === "=") zoom(ZOOM_STEP);
    if (event.key === "-") zoom(1 / ZOOM_STEP);
    if (event.key === "0") setMoved(undefined);
  });

  return (
    <div ref={frame} className={classes.viewport}>
      <svg
        ref={svg}
        role="application"
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the plan has keys of its own
        tabIndex={0}
        className={classes.plan}
        style={{ "--pixel": pixel } as React.CSSProperties}
        viewBox={`${low.join(" ")} ${width * pixel} ${height * pixel}`}
        {...usePanning(carry)}
      >
        <ViewContext value={view}>
          <SightContext value={{ low, high, reveal }}>{width > 0 && children}</SightContext>
        </ViewContext>
      </svg>
      <ScaleBar pixel={pixel} />
      <Paper className={classes.zoom} p={2}>
        <Group gap={0}>
          <IconButton label="Zoom out" shortcut="-" onClick={() => zoom(1 / ZOOM_STEP)}>
            <Minus />
          </IconButton>
          <IconButton label="Zoom in" shortcut="+" onClick={() => zoom(ZOOM_STEP)}>
            <Plus />
          </IconButton>
          <IconButton label="Fit the arena" shortcut="0" onClick={() => setMoved(undefined)}>
            <Maximize />
          </IconButton>
        </Group>
      </Paper>
    </div>
  );
}

function ScaleBar({ pixel }: { pixel: number }) {
  const most = 120 * pixel;
  const decade = 10 ** Math.floor(Math.log10(most));
  const length = decade * ([5, 2].find((step) => step * decade <= most) ?? 1);
  return (
    <div className={classes.scale} style={{ width: length / pixel }}>
      {formatNumber(length)} cm
    </div>
  );
}
