import { useWindowEvent } from "@mantine/hooks";

type Action = "toggle" | "back" | "forward" | "restart";

const KEYS: Record<string, Action> = {
  " ": "toggle",
  k: "toggle",
  ",": "back",
  ".": "forward",
  Home: "restart",
};
const TAKES_ANY_KEY =
  "[role=dialog], [role=menu], textarea, input:not([type=range], [type=radio], [type=checkbox])";
const TAKES_SPACE = "button, input:not([type=range])";

/** The keys that drive a run, live or recorded. */
export function useRunKeys(actions: Partial<Record<Action, () => void>>): void {
  useWindowEvent("keydown", (event) => {
    const [action, target] = [KEYS[event.key], event.target as Element];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || target.closest(TAKES_ANY_KEY))
      return;
    if (event.key === " " && target.closest(TAKES_SPACE)) return;
    event.preventDefault();
    actions[action]?.();
  });
}
