import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from "react";
import type { Document } from "@/api/types";
import { EditorContext, useEditor } from "@/editor/context";
import { createDraft } from "@/editor/draft";

interface InCopyProps {
  /** What the copy begins as. */
  document: Document;
  onChange: (document: Document) => void;
  children: ReactNode;
}

/** The editor's own fields, at work on a copy that is never saved. */
export function InCopy({ document, onChange, children }: InCopyProps) {
  const editor = useEditor();
  const [draft] = useState(() => createDraft({ saved: editor.draft.getState().saved, document }));
  const tell = useEffectEvent(onChange);
  useEffect(
    () => draft.subscribe((now, before) => now.document !== before.document && tell(now.document)),
    [draft],
  );
  const copy = useMemo(() => ({ ...editor, draft }), [editor, draft]);
  return <EditorContext value={copy}>{children}</EditorContext>;
}
