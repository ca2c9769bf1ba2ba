import type { Document } from "@/api/types";
import { type Sheet, sheetOf, wholeOf } from "@/document/sheets";
import { useEditor } from "../../context";

/**
 * Turns an operation into a field's `write`. While a value is being typed, each keystroke works on
 * the document from before the first, so that the 1 on the way to 120 shrinks no door for good.
 */
export function useRewrite() {
  const { draft } = useEditor();
  return <Value>(operate: (sheet: Sheet, value: NonNullable<Value>) => Sheet) =>
    (next: Document, value: Value) => {
      const { document, arena, gesture, past } = draft.getState();
      const isTyping = gesture === window.document.activeElement?.getAttribute("data-pointer");
      const base = (isTyping && past.at(-1)?.document) || document;
      Object.assign(next, wholeOf(operate(sheetOf(base, arena), value as NonNullable<Value>)));
    };
}
