import { dequal } from "dequal";
import { produce } from "immer";
import { createStore } from "zustand";
import type { Api, Document } from "@/api/types";
import { arenaId } from "@/document/arenas";
import { type Sheet, sheetOf } from "@/document/sheets";
import { arenaAt, pathOfThing, type Thing } from "@/document/things";

const UNDO_STEPS = 500;

interface Content {
  /** Always has every field, as the server's documents do. */
  document: Document;
  /** The JSON view's text, if it was edited last. The document follows once the text is sound. */
  typed?: { text: string; isTakenIn: boolean };
}

/** All that must outlive a tab. */
export interface Edits extends Content {
  /** The version that they started from. */
  saved: Api["Experiment"];
}

interface Step extends Content {
  label: string;
  selection: Thing[];
  arena?: string;
}

export interface Draft extends Edits {
  past: Step[];
  future: Step[];
  selection: Thing[];
  /** The id of the arena on the plan. While no arena has it, the first is shown. */
  arena?: string;
  /** A JSON pointer whose field should take the focus once it is on the screen. */
  sought?: string;
  gesture?: string;
  /**
   * The one way to change the document: alter it in `change`, or return another.
   * Edits in a row with the same `gesture` are undone as one, until `endGesture`.
   */
  // biome-ignore lint/suspicious/noConfusingVoidType: a recipe need not return
  edit(label: string, change: (document: Document) => Document | void, gesture?: string): void;
  type(label: string, text: string, gesture?: string): void;
  endGesture(): void;
  /** Undo this gesture for good, if it is the one under way. */
  takeBack(gesture: string): void;
  undo(): void;
  redo(): void;
  /** The plan turns to the arena that they are in. */
  select(things: Thing[]): void;
  show(arena: string): void;
  /** Go on from another version. Undoing past that would take back other people's work. */
  restart(saved: Api["Experiment"], document?: Document): void;
}

export const hasUnsavedEdits = ({ saved, document, typed }: Edits): boolean =>
  typed?.isTakenIn === false || !dequal(document, saved.document);

export const shownSheet = ({ document, arena }: Draft): Sheet => sheetOf(document, arena);

export const shownArena = (draft: Draft): string => arenaId(shownSheet(draft).arena);

export function createDraft(edits: Edits) {
  return createStore<Draft>((set, get) => {
    const stepBack = (label: string): Step => ({
      label,
      document: get().document,
      typed: get().typed,
      selection: get().selection,
      arena: get().arena,
    });

    function advance(step: Step, content: Partial<Content>, gesture?: string) {
      const now = get();
      const goesOn = gesture !== undefined && gesture === now.gesture;
      const past = goesOn ? now.past : [...now.past.slice(1 - UNDO_STEPS), step];
      set({ ...content, past, future: [], gesture });
    }

    function travel(from: "past" | "future", to: "past" | "future") {
      const now = get();
      const step = now[from].at(-1);
      if (!step) return;
      const { label, ...content } = step;
      set({
        ...content,
        [from]: now[from].slice(0, -1),
        [to]: [...now[to], stepBack(label)],
        gesture: undefined,
      });
    }

    return {
      ...edits,
      past: [],
      future: [],
      selection: [],
      edit(label, change, gesture) {
        const before = stepBack(label);
        const document = produce(before.document, change);
        if (document !== before.document) advance(before, { document, typed: undefined }, gesture);
      },
      type: (label, text, gesture) =>
        advance(stepBack(label), { typed: { text, isTakenIn: false } }, gesture),
      endGesture: () => set({ gesture: undefined }),
      takeBack(gesture) {
        if (gesture !== get().gesture) return;
        travel("past", "future");
        set({ future: [] });
      },
      undo: () => travel("past", "future"),
      redo: () => travel("future", "past"),
      select(selection) {
        const [{ document, arena }, [lead]] = [get(), selection];
        const path = lead && document.arenas && pathOfThing(document, lead, arena);
        set({ selection, arena: path ? arenaAt(document, path) : arena });
      },
      show: (arena) => arena !== shownArena(get()) && set({ arena, selection: [] }),
      restart: (saved, document = saved.document) =>
        set({ saved, document, typed: undefined, past: [], future: [], gesture: undefined }),
    };
  });
}

export type DraftStore = ReturnType<typeof createDraft>;
