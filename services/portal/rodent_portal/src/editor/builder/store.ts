import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Point } from "@/api/types";
import type { Copy } from "./operations/copying";
import type { Outcome } from "./operations/measures";
import type { Mouth } from "./operations/protocol";
import type { Tool } from "./tools";

/** What a gesture would do if it ended now. The draft changes only when it does end. */
export interface Sketch extends Partial<Outcome> {
  /** The point that the pointer has snapped to. */
  at?: Point;
  readout?: string;
  marquee?: [Point, Point];
  mouth?: Mouth;
}

interface Builder {
  tool: Tool;
  sketch?: Sketch;
  /** The corners clicked so far, of a polygon or a run of walls. */
  corners: Point[];
  /** The first end of a passage, until it has its second. It outlasts a change of arena. */
  mouth?: Mouth;
  /** Set while a press lasts. Clearing it calls the gesture off. */
  pressed: boolean;
  /** Outlasts the page, so that things can be taken to another experiment. */
  clipboard?: Copy & { pastes: number };
  helping: boolean;
}

export const AT_REST = { sketch: undefined, corners: [], pressed: false };

export const useBuilder = create<Builder>(() => ({ tool: "select", helping: false, ...AT_REST }));

/** The grid's size is in centimetres. This browser remembers both. */
export const useGrid = create(
  persist(() => ({ grid: 5, snapping: true }), { name: "builder-grid" }),
);

export const chooseTool = (tool: Tool): void =>
  void useBuilder.setState({ tool, mouth: undefined, ...AT_REST });
