import { createContext, use } from "react";
import type { Point } from "@/api/types";

export interface View {
  /** Centimetres to a screen pixel, for what keeps its size at any zoom. */
  pixel: number;
  toFloor: (event: { clientX: number; clientY: number }) => Point;
}

export const ViewContext = createContext<View>({ pixel: 1, toFloor: () => [0, 0] });

/** For the layers inside a `Viewport`. */
export const useView = (): View => use(ViewContext);
