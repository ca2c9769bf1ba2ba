import { useElementSize } from "@mantine/hooks";
import { type ReactNode, useMemo } from "react";
import type { Document } from "@/api/types";
import { Arena } from "@/plan/layers";
import plan from "@/plan/Plan.module.css";
import { type View, ViewContext } from "@/plan/view";
import { usePicture } from "@/ui/usePicture";
import classes from "./Results.module.css";

const MARGIN_PIXELS = 14;
const TALLEST_PIXELS = 460;

export interface FloorMapProps {
  label: string;
  document: Document;
  /** Paints the arena's rectangle. It is called again whenever it changes, so memoise it. */
  paint: () => HTMLCanvasElement;
  /** Whether its pixels are cells. They keep sharp edges, and no mark of the protocol hides them. */
  cells?: boolean;
  rat?: Document["rat"];
  /** Marks over the picture, given the centimetres in a pixel. */
  children?: (pixel: number) => ReactNode;
}

/** A picture on the floor of a plan. */
export function FloorMap({ label, document: whole, paint, cells, rat, children }: FloorMapProps) {
  const { ref, width: room } = useElementSize();
  const document = useMemo(
    () => (cells ? { ...whole, triggers: [], arena: { ...whole.arena, entry_points: [] } } : whole),
    [whole, cells],
  );
  const picture = usePicture(paint);
  const { width, depth } = document.arena;
  const pixel = Math.max(width / Math.max(room - 2 * MARGIN_PIXELS, 100), depth / TALLEST_PIXELS);
  const view = useMemo<View>(() => ({ pixel, toFloor: () => [0, 0] }), [pixel]);
  const margin = MARGIN_PIXELS * pixel;
  return (
    <div ref={ref} style={{ height: depth / pixel + 2 * MARGIN_PIXELS }}>
      <svg
        role="img"
        aria-label={label}
        data-cells={cells}
        className={`${plan.plan} ${classes.map}`}
        viewBox={`${-margin} ${-margin} ${width + 2 * margin} ${depth + 2 * margin}`}
      >
        <ViewContext value={view}>
          <Arena document={document} rat={rat ?? null}>
            <image
              href={picture}
              width={width}
              height={depth}
              preserveAspectRatio="none"
              imageRendering={cells ? "pixelated" : undefined}
            />
            {children?.(pixel)}
          </Arena>
        </ViewContext>
      </svg>
    </div>
  );
}
