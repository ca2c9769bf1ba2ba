const TAKES_ANY_KEY =
  "input:not([type=radio], [type=checkbox], [type=range], [readonly]), [role=combobox][aria-expanded=true], textarea, select, [role=slider], [role=menu], [role=dialog]";
const TAKES_ARROWS = "input, section[tabindex], [role=tablist]";

/** False while the user types, or an open list, a menu or a dialog has the keyboard. */
export function isForTheScene(event: KeyboardEvent): boolean {
  const isIn = (selector: string) =>
    event.target instanceof Element && event.target.closest(selector);
  return !(
    event.defaultPrevented ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    isIn(TAKES_ANY_KEY) ||
    (event.key.startsWith("Arrow") && isIn(TAKES_ARROWS)) ||
    document.querySelector("[aria-modal=true]")
  );
}
