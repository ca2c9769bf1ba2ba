import { create } from "zustand";
import { persist } from "zustand/middleware";

export const CAMERAS = ["Orbit", "Fly", "Follow", "Eyes"] as const;
export type CameraName = (typeof CAMERAS)[number];

/** In centimetres. */
export const FOLLOW_DISTANCE = { min: 10, max: 150 };

const USUAL = {
  sensitivity: 1,
  followDistance: 45,
  invertX: false,
  invertY: false,
  labels: true,
  trail: true,
};

/** How this browser's user likes the scene. */
export const useSettings = create(persist(() => USUAL, { name: "rodent-scene" }));
