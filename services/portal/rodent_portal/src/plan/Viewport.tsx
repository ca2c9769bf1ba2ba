import { Group, Paper } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { Maximize, Minus, Plus } from "lucide-react";
import {
  type CSSProperties,
  type PointerEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Point } from "@/api/types";
import { IconButton } from "@/ui/guarded";
import classes from "./Plan.module.css";
import { type View, ViewContext } from "./view";

const MARGIN_PIXELS = 40;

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
  const grabbed = useRef<Point>(null);
  const [moved, setMoved] = useState<Camera>();
  const room = (pixels: number) => Math.max(pixels - 2 * MARGIN_PIXELS, 50);
  const fitted = Math.max(floor.width / room(width), floor.depth / room(height));
  const { centre, pixel }: Camera = moved ?? {
    centre: [floor.width / 2, floor.depth / 2],
    pixel: fitted,
  };

  const toFloor: View["toFloor"] = useCallback(({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      svg.current?.getScreenCTM()?.inverse(),
    );
    return [x, y];
  }, []);
  const view = useMemo(() => ({ pixel, toFloor }), [pixel, toFloor]);

  function zoom(factor: number, [x, z] = centre) {
    const next = Math.min(Math.max(pixel / factor, 0.005), 8 * fitted);
    const share = next / pixel;
    setMoved({ centre: [x + (centre[0] - x) * share, z + (centre[1] - z) * share], pixel: next });
  }

  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 500)), toFloor(event));
  });
  useEffect(() => {
    const listening = new AbortController();
    // React's own wheel listener is passive, and could not keep the page from scrolling.
    svg.current?.addEventListener("wheel", onWheel, { signal: listening.signal, passive: false });
    return () => listening.abort();
  }, []);

  function pan(event: PointerEvent) {
    if (!grabbed.current) return;
    const [x, z] = toFloor(event);
    setMoved({
      centre: [centre[0] + grabbed.current[0] - x, centre[1] + grabbed.current[1] - z],
      pixel,
    });
  }

  const [across, down] = [width * pixel, height * pixel];
  return (
    <div ref={frame} className={classes.viewport}>
      <svg
        ref={svg}
        role="application"
        aria-label={label}
        className={classes.plan}
        style={{ "--pixel": pixel } as CSSProperties}
        viewBox={`${centre[0] - across / 2} ${centre[1] - down / 2} ${across} ${down}`}
        onPointerDown={(event) => {
          grabbed.current = toFloor(event);
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={pan}
        onLostPointerCapture={() => {
          grabbed.current = null;
        }}
      >
        <ViewContext value={view}>{width > 0 && children}</ViewContext>
      </svg>
      <Paper className={classes.zoom} p={2}>
        <Group gap={0}>
          <IconButton label="Zoom out" onClick={() => zoom(1 / 1.4)}>
            <Minus />
          </IconButton>
          <IconButton label="Zoom in" onClick={() => zoom(1.4)}>
            <Plus />
          </IconButton>
          <IconButton label="Fit the arena" onClick={() => setMoved(undefined)}>
            <Maximize />
          </IconButton>
        </Group>
      </Paper>
    </div>
  );
}
