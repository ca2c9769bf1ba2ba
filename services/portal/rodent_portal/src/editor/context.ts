import { createContext, use } from "react";
import { useStore } from "zustand";
import type { Api } from "@/api/types";
import { pathOfArena } from "@/document/arenas";
import { type Path, pathOf, pointerTo } from "@/document/paths";
import type { Sheet } from "@/document/sheets";
import { type Draft, type DraftStore, shownArena, shownSheet } from "./draft";

export interface Editor {
  draft: DraftStore;
  project: Api["Project"];
  reference: Api["Reference"];
}

export const EditorContext = createContext<Editor | null>(null);

export const useEditor = (): Editor => use(EditorContext) as Editor;

/** A part of the draft. The component draws again only when that part changes. */
export function useDraft<Part>(pick: (draft: Draft) => Part): Part {
  return useStore(useEditor().draft, pick);
}

/** The arena on the plan, with what lies in it. */
export const useSheet = (): Sheet => useDraft(shownSheet);

export const useArenaId = (): string => useDraft(shownArena);

export const useArenaPath = (): Path =>
  pathOf(useDraft((draft) => pointerTo(pathOfArena(draft.document, shownArena(draft)))));
