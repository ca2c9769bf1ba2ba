import { createContext, use } from "react";
import { useStore } from "zustand";
import { type Need, whyNot } from "@/api/access";
import { useEditor } from "@/editor/context";
import type { LiveState, Run, Session } from "./session";

export const LiveContext = createContext<Session | null>(null);

export const useLiveSession = (): Session => use(LiveContext) as Session;

export function useLive<Part>(pick: (state: LiveState) => Part): Part {
  return useStore(useLiveSession().state, pick);
}

/** For what is shown only during a run. */
export const useRun = (): Run => useLive(({ run }) => run as Run);

/** Why the run cannot be given a command that takes this, if it cannot. */
export function useWhyNotSteer(need: Need = "researcher"): string | undefined {
  const isAttached = useLive(({ link }) => link === "attached");
  return (
    whyNot(useEditor().project, need) ?? (isAttached ? undefined : "The run is not connected.")
  );
}
