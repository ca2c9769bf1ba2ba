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

/** The part of the floor that is on the screen. Apart from `View`, since it changes with every pan. */
export interface Sight {
  low: Point;
  high: Point;
  /** Move the camera to these points, unless they can be seen already. */
  reveal: (points: Point[]) => void;
}

export const SightContext = createContext<Sight>({ low: [0, 0], high: [0, 0], reveal: () => {} });

export const useSight = (): Sight => use(SightContext);
