import { defaultKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Diagnostic } from "@codemirror/lint";
import { type ChangeSpec, EditorState, type Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Api } from "@/api/types";
import { styleNonce } from "@/app/nonce";

const TINT = "color-mix(in srgb, var(--mantine-color-lab-5) 14%, transparent)";
const underlined = (colour: string) => ({
  backgroundImage: "none",
  textDecoration: `underline wavy ${colour}`,
});

/** It keeps no history of its own: typing is undone like any other edit of the draft. */
export const jsonEditing = (readOnly: boolean) => [
  json(),
  lineNumbers(),
  bracketMatching(),
  indentOnInput(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  keymap.of(defaultKeymap),
  EditorState.readOnly.of(readOnly),
  EditorView.cspNonce.of(styleNonce),
  EditorView.contentAttributes.of({ "aria-label": "The experiment as JSON", tabindex: "0" }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.string, color: "light-dark(#0d5f59, #72d4c5)" },
      { tag: [tags.number, tags.bool, tags.null], color: "light-dark(#1d4ed8, #93b8ff)" },
    ]),
  ),
  EditorView.theme({
    "&": { height: "100%" },
    "&.cm-focused": {
      outline: "2px solid var(--mantine-primary-color-filled)",
      outlineOffset: "-2px",
    },
    ".cm-content": { caretColor: "var(--mantine-color-text) !important" },
    ".cm-scroller": { fontFamily: "var(--mantine-font-family-monospace)" },
    ".cm-gutters": {
      background: "var(--page)",
      color: "var(--mantine-color-dimmed)",
      border: "none",
    },
    ".cm-activeLine, .cm-activeLineGutter": { background: TINT },
    ".cm-tooltip": { background: "var(--mantine-color-body)", border: "1px solid var(--border)" },
    ".cm-lintRange-error": underlined("var(--mantine-color-red-5)"),
    ".cm-lintRange-warning": underlined("var(--mantine-color-yellow-6)"),
    ".cm-lintRange-error, .cm-lintRange-warning": { backgroundImage: "none !important" },
  }),
];

/** One replacement that leaves the common start and end alone, and so the scroll position. */
export function changeBetween(before: string, after: string): ChangeSpec {
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (end < most - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}

export function underlinesOf(text: Text, problems: Api["Diagnostic"][]): Diagnostic[] {
  // The server counts characters, and JavaScript counts halves of those past U+FFFF.
  function offset(number: number, column: number | null) {
    const line = text.line(Math.min(number, text.lines));
    return line.from + [...line.text].slice(0, (column ?? 1) - 1).join("").length;
  }
  return problems.flatMap(({ line, column, end_line, end_column, severity, message }) =>
    line === null
      ? []
      : [
          {
            from: offset(line, column),
            to: offset(end_line ?? line, end_column),
            severity,
            message,
          },
        ],
  );
}
