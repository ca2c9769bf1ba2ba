import { produce } from "immer";
import { createStore } from "zustand";
import type { Api, Document } from "@/api/types";
import type { Thing } from "@/document/things";

const UNDO_STEPS = 500;

interface Step {
  label: string;
  document: Document;
}

export interface Draft {
  /** The version that the edits started from. */
  saved: Api["Experiment"];
  /** Always has every field, as the server's documents do. */
  document: Document;
  past: Step[];
  future: Step[];
  selection: Thing[];
  /** A JSON pointer whose field should take the focus once it is on the screen. */
  sought?: string;
  gesture?: string;
  /**
   * The one way to change the document: alter it in `change`, or return another.
   * Edits in a row with the same `gesture` are undone as one, until `endGesture`.
   */
  // biome-ignore lint/suspicious/noConfusingVoidType: a recipe need not return
  edit(label: string, change: (document: Document) => Document | void, gesture?: string): void;
  endGesture(): void;
  undo(): void;
  redo(): void;
  select(things: Thing[]): void;
}

export function createDraft(saved: Api["Experiment"]) {
  return createStore<Draft>((set, get) => {
    function travel(from: "past" | "future", to: "past" | "future") {
      const now = get();
      const step = now[from].at(-1);
      if (!step) return;
      set({
        document: step.document,
        [from]: now[from].slice(0, -1),
        [to]: [...now[to], { label: step.label, document: now.document }],
        gesture: undefined,
      });
    }
    return {
      saved,
      document: saved.document,
      past: [],
      future: [],
      selection: [],
      edit(label, change, gesture) {
        const now = get();
        const document = produce(now.document, change);
        if (document === now.document) return;
        const goesOn = gesture !== undefined && gesture === now.gesture;
        const past = goesOn
          ? now.past
          : [...now.past.slice(1 - UNDO_STEPS), { label, document: now.document }];
        set({ document, past, future: [], gesture });
      },
      endGesture: () => set({ gesture: undefined }),
      undo: () => travel("past", "future"),
      redo: () => travel("future", "past"),
      select: (selection) => set({ selection }),
    };
  });
}

export type DraftStore = ReturnType<typeof createDraft>;
