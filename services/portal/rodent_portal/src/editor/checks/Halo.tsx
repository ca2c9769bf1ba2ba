import type { Document, Point } from "@/api/types";
import { find, type Thing } from "@/document/things";
import { placeOf } from "@/document/triggers";
import { doorway, regionCorners, type Shape } from "@/plan/shapes";
import { useView } from "@/plan/view";
import classes from "./Checks.module.css";

/** Lines through a thing, and how many centimetres wide it is around them. */
function traceOf(
  document: Document,
  { kind, id }: Thing,
): { lines: Point[][]; width: number } | undefined {
  const around = (shape?: Shape) => {
    const corners = shape ? regionCorners(shape) : [];
    return [...corners, ...corners.slice(0, 1)];
  };
  const ring = (name: string) => around(find(document, "region", name));
  const trigger = kind === "trigger" && find(document, kind, id);
  if (trigger) return { lines: [around(placeOf(document, trigger))], width: 0 };
  if (kind === "rat")
    return { lines: [[document.rat.start, document.rat.start]], width: 3 * document.rat.radius };
  if (kind === "region") return { lines: [ring(id)], width: 0 };
  if (kind === "bridge") return { lines: find(document, kind, id)?.deck.map(ring) ?? [], width: 0 };
  if (kind === "source" || kind === "entry") {
    const at = find(document, kind, id)?.position;
    return at && { lines: [[at, at]], width: 8 };
  }
  const door = kind === "door" ? find(document, kind, id) : undefined;
  const wall = find(document, "wall", door?.wall ?? id);
  if (!wall) return undefined;
  const { start, end } = door ? doorway(door, wall) : wall;
  return { lines: [[start, end]], width: wall.thickness };
}

interface HaloProps {
  document: Document;
  thing: Thing;
  tone: "error" | "warning" | "mended";
}

export function Halo({ document, thing, tone }: HaloProps) {
  const { pixel } = useView();
  const trace = traceOf(document, thing);
  if (!trace) return null;
  return (
    <path
      className={`${classes.halo} ${classes[tone]}`}
      data-mark={tone}
      d={trace.lines.map((line) => (line.length ? `M${line.join("L")}` : "")).join("")}
      strokeWidth={trace.width + (trace.width ? 12 : 6) * pixel}
    />
  );
}
