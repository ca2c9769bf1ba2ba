import { useMemo } from "react";
import type { Document } from "@/api/types";
import { Arena } from "./layers";
import classes from "./Plan.module.css";
import { type View, ViewContext } from "./view";

/** A small, still plan that fills its parent. */
export function Picture({ document, label }: { document: Document; label: string }) {
  const { width, depth } = document.arena;
  const side = Math.max(width, depth);
  const view = useMemo<View>(() => ({ pixel: side / 240, toFloor: () => [0, 0] }), [side]);
  const margin = side / 25;
  return (
    <svg
      role="img"
      aria-label={label}
      className={classes.plan}
      viewBox={`${-margin} ${-margin} ${width + 2 * margin} ${depth + 2 * margin}`}
    >
      <ViewContext value={view}>
        <Arena document={document} labels={false} />
      </ViewContext>
    </svg>
  );
}
