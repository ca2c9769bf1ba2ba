import { CanvasTexture, MathUtils, RepeatWrapping, SRGBColorSpace } from "three";
import type { Point } from "@/api/types";

type Pen = CanvasRenderingContext2D;
export const SIDE = 256;

export function painted(paint: (pen: Pen) => void, side = SIDE): CanvasTexture {
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  paint(canvas.getContext("2d", { willReadFrequently: true }) as Pen);
  return new CanvasTexture(canvas);
}

/** A pattern that repeats every `size` centimetres, and is the same every time. */
export function pattern(size: number, ground: string, paint: (pen: Pen) => void): CanvasTexture {
  MathUtils.seededRandom(1);
  const texture = painted((pen) => {
    pen.fillStyle = ground;
    pen.fillRect(0, 0, SIDE, SIDE);
    paint(pen);
  });
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.repeat.setScalar(1 / size);
  texture.colorSpace = SRGBColorSpace;
  texture.anisotropy = 4;
  return texture;
}

/** Flakes at random. Those that cross an edge come back at the other, so that no seam shows. */
export function scatter(pen: Pen, count: number, [length, width]: Point, colours: string[]): void {
  const random = () => MathUtils.seededRandom();
  const places = (at: number) => (at > SIDE - 2 * length ? [at, at - SIDE] : [at]);
  for (let flake = 0; flake < count; flake++) {
    const [x, y] = [length + SIDE * random(), length + SIDE * random()];
    const [turn, scale] = [Math.PI * random(), 0.5 + random()];
    pen.fillStyle = colours[flake % colours.length] as string;
    for (const across of places(x)) {
      for (const down of places(y)) {
        pen.translate(across, down);
        pen.rotate(turn);
        pen.fillRect((-length * scale) / 2, -width / 2, length * scale, width);
        pen.resetTransform();
      }
    }
  }
}

/** White, fading from the centre to nothing at the rim. */
export const softSpot = (): CanvasTexture =>
  painted((pen) => {
    const fade = pen.createRadialGradient(32, 32, 0, 32, 32, 32);
    for (let stop = 0; stop <= 8; stop++) {
      fade.addColorStop(stop / 8, `rgb(255 255 255 / ${1 - MathUtils.smoothstep(stop, 0, 8)})`);
    }
    pen.fillStyle = fade;
    pen.fillRect(0, 0, 64, 64);
  }, 64);

/** Paints only the blurred shadow of some rings, whose points run from 0 to 1 across the canvas. */
export function blur(pen: Pen, rings: Point[][], pixels: number, colour: string): void {
  const side = pen.canvas.width;
  // The rings themselves lie off the canvas, since not every browser has `filter`.
  Object.assign(pen, { shadowColor: colour, shadowBlur: pixels, shadowOffsetX: 2 * side });
  pen.beginPath();
  for (const ring of rings) {
    ring.forEach(([x, y], corner) => {
      pen[corner ? "lineTo" : "moveTo"]((x - 2) * side, y * side);
    });
    pen.closePath();
  }
  pen.fillStyle = "#000";
  pen.fill();
  pen.stroke();
}
