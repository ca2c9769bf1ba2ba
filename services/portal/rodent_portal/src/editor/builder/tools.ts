import {
  BrickWall,
  Circle,
  DoorOpen,
  Hand,
  LogIn,
  type LucideIcon,
  MapPin,
  MousePointer2,
  Pentagon,
  RectangleHorizontal,
  Rows2,
  TriangleRight,
  Zap,
} from "lucide-react";

interface ToolFacts {
  icon: LucideIcon;
  key: string;
  hint: string;
}

export const TOOLS = {
  select: {
    icon: MousePointer2,
    key: "V",
    hint: "Click to select and drag to move. Shift adds to the selection, or drags a box.",
  },
  pan: { icon: Hand, key: "H", hint: "Drag to move the view. Scroll or pinch to zoom." },
  rectangle: {
    icon: RectangleHorizontal,
    key: "R",
    hint: "Drag from corner to corner. Shift makes a square.",
  },
  circle: { icon: Circle, key: "C", hint: "Drag from the centre to the rim." },
  polygon: {
    icon: Pentagon,
    key: "P",
    hint: "Click each corner. Click the first again, or press Enter, to finish.",
  },
  wall: {
    icon: BrickWall,
    key: "W",
    hint: "Drag, or click corner after corner and press Enter. Shift keeps to 15° steps.",
  },
  door: { icon: DoorOpen, key: "D", hint: "Click a wall, or drag along it to set the width." },
  bridge: { icon: Rows2, key: "B", hint: "Drag out the raised deck, then give it a ramp." },
  ramp: {
    icon: TriangleRight,
    key: "A",
    hint: "Drag beside a deck. The ramp joins it, and its arrow points uphill.",
  },
  trigger: {
    icon: Zap,
    key: "T",
    hint: "Drag out a zone, or click a region to watch it. Then give the trigger its actions.",
  },
  entry: {
    icon: MapPin,
    key: "E",
    hint: "Click where the rat arrives, or drag to give it a heading.",
  },
  passage: { icon: LogIn, key: "L", hint: "Drag out the place where the rat goes in." },
} satisfies Record<string, ToolFacts>;

export const SECOND_MOUTH_HINT =
  "Now, in any arena, drag out the other end for a two-way pair, or click where the rat arrives.";

export type Tool = keyof typeof TOOLS;
export type DrawingTool = Exclude<Tool, "select" | "pan">;

export const ALL_TOOLS = Object.keys(TOOLS) as Tool[];

export const draws = (tool: Tool): tool is DrawingTool => tool !== "select" && tool !== "pan";
