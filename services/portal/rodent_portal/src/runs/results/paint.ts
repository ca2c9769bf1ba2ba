import type { Api } from "@/api/types";
import { arenaId } from "@/document/arenas";
import type { Recording } from "../recording";
import { rowAt } from "../times";

/** Evenly spaced stops, all of which show on a light floor and on a dark one. */
export const TIME_RAMP = ["#7450d8", "#2f86d6", "#17a589", "#93b023", "#f2a516"];

/** More time stands out more from the floor: darker on a light one, and brighter on a dark one. */
export const HEAT_RAMPS = {
  light: ["#fbd15b40", "#f9a43ac0", "#ee6435", "#d12a55", "#7a1275"],
  dark: ["#6a3fb560", "#a03598", "#e04f5c", "#f99a35", "#fcf08a"],
};

const SHADES = 128;
const MANY_STEPS = 20_000;

function blank(width: number, height: number): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  // Each picture is read back at once, which is slow from a graphics card.
  return canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
}

function shadesOf(ramp: string[]): string[] {
  const strip = blank(SHADES, 1);
  const gradient = strip.createLinearGradient(0, 0, SHADES, 0);
  for (const [stop, colour] of ramp.entries())
    gradient.addColorStop(stop / (ramp.length - 1), colour);
  strip.fillStyle = gradient;
  strip.fillRect(0, 0, SHADES, 1);
  const { data } = strip.getImageData(0, 0, SHADES, 1);
  return Array.from({ length: SHADES }, (_, shade) => {
    const [red, green, blue, alpha = 0] = data.subarray(4 * shade);
    return `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
  });
}

/** The path over the arena's rectangle. The ramp ends at `seconds`, which may be past its end. */
export function paintPath({ rows, events }: Recording, arena: Api["Arena"], seconds: number) {
  const [{ x, z }, id] = [rows, arenaId(arena)];
  const arrivals = new Set(
    events.flatMap(({ type, step }) => (type === "passage" ? step + 1 : [])),
  );
  const isLong = x.length > MANY_STEPS;
  const scale = (isLong ? 600 : 1000) / Math.max(arena.width, arena.depth);
  const context = blank(Math.ceil(arena.width * scale), Math.ceil(arena.depth * scale));
  const [across, down] = [context.canvas.width / arena.width, context.canvas.height / arena.depth];
  // A hairline keeps a long path legible, and is many times quicker to draw.
  context.lineWidth = isLong ? 1 : x.length > 4000 ? 2 : 3.5;
  context.lineJoin = context.lineCap = "round";
  let from = 0;
  for (const [shade, colour] of shadesOf(TIME_RAMP).entries()) {
    const to = rowAt(rows, (seconds * (shade + 1)) / SHADES + 1e-6);
    if (to === from) continue;
    context.beginPath();
    for (let step = from; step <= to; step++) {
      if (rows.arena(step) !== id || rows.tracked?.[step] === 0) continue;
      const pen = arrivals.has(step) || rows.tracked?.[step - 1] === 0 ? "moveTo" : "lineTo";
      context[pen]((x[step] as number) * across, (z[step] as number) * down);
    }
    context.strokeStyle = colour;
    context.stroke();
    from = to;
  }
  return context.canvas;
}

/** A pixel for each cell, shaded by a square root so that a brief visit shows beside a long rest. */
export function paintHeat(seconds: number[][], most: number, ramp: string[]) {
  const context = blank(seconds[0]?.length ?? 1, seconds.length);
  const shades = shadesOf(ramp);
  for (const [row, cells] of seconds.entries()) {
    for (const [column, spent] of cells.entries()) {
      if (spent === 0) continue;
      context.fillStyle = shades[
        Math.round(Math.sqrt(Math.min(spent / most, 1)) * (SHADES - 1))
      ] as string;
      context.fillRect(column, row, 1, 1);
    }
  }
  return context.canvas;
}
