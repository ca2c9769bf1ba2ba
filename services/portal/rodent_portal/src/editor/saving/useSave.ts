import { useMutation } from "@tanstack/react-query";
import { whyNot } from "@/api/access";
import { Problem } from "@/api/client";
import { notifyDone } from "@/ui/notify";
import { useInspection } from "../checks/inspection";
import { useDraft, useEditor } from "../context";
import { hasUnsavedEdits } from "../draft";
import { announce, saveVersion } from "./versions";

/** Saves the draft as the next version. `onConflict` gets the note if someone else was first. */
export function useSave(onConflict: (note: string) => void) {
  const { draft } = useEditor();
  return useMutation({
    async mutationFn(note: string) {
      const { saved: base, document } = draft.getState();
      draft.getState().endGesture();
      try {
        const saved = await saveVersion(base, document, note);
        // What was edited while the request was away stays, as unsaved.
        draft.setState((now) => ({
          saved,
          document: now.document === document ? saved.document : now.document,
        }));
        announce(saved);
        notifyDone(`Saved as version ${saved.version}.`);
      } catch (error) {
        if (!(error instanceof Problem && error.code === "stale-version")) throw error;
        onConflict(note);
      }
    },
  });
}

/** Why the draft cannot be stored, under this experiment's name or another. */
export function useWhyNotStore(): string | undefined {
  const { project } = useEditor();
  const { report, isCurrent } = useInspection();
  const hasLooseText = useDraft((draft) => draft.typed?.isTakenIn === false);
  const hasErrors = isCurrent && !report?.ok;
  return (
    whyNot(project, "researcher") ??
    (hasErrors
      ? "Mend the errors first."
      : hasLooseText
        ? "The JSON is not taken in yet."
        : undefined)
  );
}

export const useIsUnsaved = (): boolean => useDraft(hasUnsavedEdits);
