import { inspect, textOf } from "@/document/text";
import { download } from "@/ui/download";
import type { DraftStore } from "../draft";

/** The draft as it is on the screen, saved or not. */
export function exportDraft(draft: DraftStore): void {
  const { document, typed } = draft.getState();
  const text = typed?.isTakenIn === false ? typed.text : textOf(document);
  download(`${document.name || "experiment"}.json`, text, "application/json");
}

/** Put a file in the draft's place, under the draft's name. A faulty one comes as text to mend. */
export async function importIntoDraft(
  draft: DraftStore,
  file: File,
): Promise<{ isSound: boolean }> {
  const { document, text, report } = await inspect(file);
  const {
    type,
    document: { name },
  } = draft.getState();
  const content = document ? textOf({ ...document, name }) : text;
  if (content === null) throw new Error(`${file.name}: ${report.diagnostics[0]?.message}`);
  type(`Import ${file.name}`, content.replace(/\r\n?/g, "\n"));
  return { isSound: document !== null };
}
