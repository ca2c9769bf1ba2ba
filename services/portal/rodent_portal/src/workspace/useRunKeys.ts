import { useWindowEvent } from "@mantine/hooks";
import { isForTheScene } from "@/scene/keys";

type Action = "toggle" | "back" | "forward" | "restart";

const KEYS: Record<string, Action> = {
  " ": "toggle",
  k: "toggle",
  ",": "back",
  ".": "forward",
  Home: "restart",
};
const TAKES_SPACE = "button, input:not([type=range])";

/** The keys that drive a run, live or recorded. */
export function useRunKeys(actions: Partial<Record<Action, () => void>>): void {
  useWindowEvent("keydown", (event) => {
    const [action, target] = [
      KEYS[event.key] ?? KEYS[event.key.toLowerCase()],
      event.target as Element,
    ];
    if (!action || !isForTheScene(event)) return;
    if (event.key === " " && target.closest(TAKES_SPACE)) return;
    event.preventDefault();
    if (!event.repeat || action === "back" || action === "forward") actions[action]?.();
  });
}
