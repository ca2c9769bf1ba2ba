import { createContext, use } from "react";
import { useStore } from "zustand";
import type { Api } from "@/api/types";
import type { Draft, DraftStore } from "./draft";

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
