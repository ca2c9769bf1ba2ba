import { useEffect, useState } from "react";
import type { Api } from "@/api/types";
import { createDraft, type Edits, hasUnsavedEdits } from "../draft";
import { type Kept, keep, newKey } from "./keeping";

/** A draft that storage keeps. It begins with the edits that this tab left unsaved, if any. */
export function useKeptDraft(newest: Api["Experiment"], shelf: string, kept: Kept[]) {
  function begin(from?: Kept) {
    const { saved, document, typed }: Edits = from ?? { saved: newest, document: newest.document };
    return {
      draft: createDraft({ saved, document, typed }),
      key: newKey(shelf),
      replaces: from?.key,
    };
  }
  const [{ draft, key, replaces }, setOpen] = useState(() =>
    begin(kept.find((one) => one.key === sessionStorage.getItem(shelf))),
  );
  const [used, setUsed] = useState([key, replaces]);

  useEffect(() => {
    sessionStorage.setItem(shelf, key);
    return keep(draft, key, replaces);
  }, [draft, shelf, key, replaces]);

  useEffect(() => {
    const now = draft.getState();
    // The edits may be the newest version itself, as when the page was left during a save.
    const isOwnWork = hasUnsavedEdits(now) && hasUnsavedEdits({ ...now, saved: newest });
    if (newest.version > now.saved.version && !isOwnWork) now.restart(newest);
  }, [draft, newest]);

  return {
    draft,
    key,
    /** Those of other tabs, open or closed. */
    others: kept.filter((one) => !used.includes(one.key)),
    /** The present edits, if any, become one of the others. */
    restore(from: Kept) {
      const next = begin(from);
      setOpen(next);
      setUsed([next.key, from.key]);
    },
  };
}
