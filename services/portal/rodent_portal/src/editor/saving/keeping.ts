import { del, getMany, keys, set } from "idb-keyval";
import { notifyFailed } from "@/ui/notify";
import { type DraftStore, type Edits, hasUnsavedEdits } from "../draft";

/** Unsaved edits in this browser's storage. Each open editor writes under a key of its own. */
export interface Kept extends Edits {
  key: string;
  editedAt: number;
}

export const shelfOf = (userId: string, experimentId: string) => `draft/${userId}/${experimentId}/`;

export const newKey = (shelf: string) =>
  shelf + crypto.getRandomValues(new Uint32Array(2)).join("-");

/** Newest first. Where the browser allows no storage there are none, and `keep` says so. */
export async function keptOn(shelf: string): Promise<Kept[]> {
  try {
    const found = await getMany<Kept | undefined>(
      (await keys<string>()).filter((key) => key.startsWith(shelf)),
    );
    return found.filter((kept) => kept !== undefined).sort((a, b) => b.editedAt - a.editedAt);
  } catch {
    return [];
  }
}

export const forget = (kept: Kept) => del(kept.key);

export const forgetAllOf = async (userId: string) =>
  Promise.all((await keptOn(`draft/${userId}/`)).map(forget));

/**
 * Write the draft to storage as it changes, until the returned function is called.
 * `replaces` is the key that it was restored from, which goes once the new one is written.
 */
export function keep(draft: DraftStore, key: string, replaces?: string): () => void {
  let [isWriting, isBehind, hasFailed] = [false, false, false];

  async function write() {
    isBehind = true;
    if (isWriting) return;
    isWriting = true;
    try {
      while (isBehind) {
        isBehind = false;
        const { saved, document, typed } = draft.getState();
        const kept: Kept = { saved, document, typed, key, editedAt: Date.now() };
        await (hasUnsavedEdits(kept) ? set(key, kept) : del(key));
        if (replaces) await del(replaces);
        replaces = undefined;
        // Copying a large arena at each move of a drag would cost frames.
        if (isBehind) await new Promise((resume) => setTimeout(resume, 200));
      }
      hasFailed = false;
    } catch {
      if (!hasFailed && hasUnsavedEdits(draft.getState())) {
        notifyFailed("This browser cannot keep unsaved edits. Save before you leave this page.");
        hasFailed = true;
      }
    } finally {
      isWriting = false;
    }
  }

  const listening = new AbortController();
  const holdIfAtRisk = (event: Event) => {
    if ((isWriting || hasFailed) && hasUnsavedEdits(draft.getState())) event.preventDefault();
  };
  addEventListener("beforeunload", holdIfAtRisk, listening);
  // Another tab may have taken or discarded this one's copy, and this one may be closed next.
  addEventListener("focus", write, listening);
  document.addEventListener("visibilitychange", write, listening);
  const unsubscribe = draft.subscribe((now, before) => {
    if (
      now.document !== before.document ||
      now.typed !== before.typed ||
      now.saved !== before.saved
    )
      write();
  });
  write();
  return () => {
    listening.abort();
    unsubscribe();
  };
}
