import type { Document } from "@/api/types";
import { useEditor } from "../../context";

/**
 * Turns an operation into a field's `write`. While a value is being typed, each keystroke works on
 * the document from before the first, so that the 1 on the way to 120 shrinks no door for good.
 */
export function useRewrite() {
  const { draft } = useEditor();
  return <Value>(operate: (document: Document, value: NonNullable<Value>) => Document) =>
    (next: Document, value: Value) => {
      const { document, gesture, past } = draft.getState();
      const isTyping = gesture === window.document.activeElement?.getAttribute("data-pointer");
      const base = (isTyping && past.at(-1)?.document) || document;
      next.arena = operate(base, value as NonNullable<Value>).arena;
    };
}
