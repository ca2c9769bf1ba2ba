import { create } from "zustand";
import type { Api } from "@/api/types";
import type { Thing } from "@/document/things";

interface Panel {
  showsProblems: boolean;
  showsJson: boolean;
  /** The problem that was clicked last. A new click makes a new object. */
  chosen?: { key: string; line: number | null };
  /** A jump that waits for its page, since the page being left may have the same field. */
  jump?: { page: string; selection: Thing[]; sought: string };
  /** The repair being previewed, and the text whose problem it mends. */
  previewed?: { problem: Api["Diagnostic"]; text: string };
}

/** It outlasts a move between set-up and the builder. */
export const usePanel = create<Panel>(() => ({ showsProblems: true, showsJson: false }));
