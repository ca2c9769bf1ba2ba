import type { StageProps } from "@/workspace/feed";

export interface SceneProps extends StageProps {
  /** In focus mode it shows no controls, and its keys still work. */
  bare: boolean;
  /** Called if WebGL cannot be had, or is lost for good. */
  onUnavailable: () => void;
}

export function Scene({ onUnavailable }: SceneProps) {
  queueMicrotask(onUnavailable);
  return null;
}
