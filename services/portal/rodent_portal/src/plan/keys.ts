const OWN_KEYS =
  "input, textarea, select, [contenteditable], .cm-editor, [role=menu], [role=slider]";

/** False while the user types, or a menu or a dialog has the keyboard. */
export function isForThePlan(event: KeyboardEvent): boolean {
  return (
    !event.defaultPrevented &&
    !(event.target instanceof Element && event.target.closest(OWN_KEYS)) &&
    !document.querySelector("[aria-modal=true]")
  );
}
