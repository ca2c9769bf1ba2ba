import type { Source } from "@/api/types";

export type StimulusType = Source["type"];
export const STIMULUS_TYPES: StimulusType[] = ["light", "sound", "odour"];

/** A square root, so that a weak field still shows. The scale is the same for every map. */
export const opacityOf = (exposure: number): number => 0.8 * Math.sqrt(exposure);

/** A map's values in its type's colour: a pixel for each cell, over the arena's rectangle. */
export function paintField(values: number[][], type: StimulusType): HTMLCanvasElement {
  const canvas = document.createElement("canvas");
  canvas.width = values[0]?.length ?? 1;
  canvas.height = values.length;
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const image = context.createImageData(canvas.width, canvas.height);
  values.flat().forEach((exposure, cell) => {
    image.data[4 * cell + 3] = 255 * opacityOf(exposure);
  });
  context.putImageData(image, 0, 0);
  context.globalCompositeOperation = "source-in";
  context.fillStyle = getComputedStyle(document.documentElement).getPropertyValue(`--${type}`);
  context.fillRect(0, 0, canvas.width, canvas.height);
  return canvas;
}
