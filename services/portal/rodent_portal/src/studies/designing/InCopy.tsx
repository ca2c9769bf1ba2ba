import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from "react";
import type { Scope } from "@/api/access";
import type { Document } from "@/api/types";
import { EditorContext, useEditor } from "@/editor/context";
import { createDraft } from "@/editor/draft";

interface InCopyProps {
  /** What the copy begins as. */
  document: Document;
  onChange: (document: Document) => void;
  /** A scope that the experiment's value takes, and the copy's does not. */
  waived?: Scope;
  children: ReactNode;
}

/** The editor's own fields, at work on a copy that is never saved. */
export function InCopy({ document, onChange, waived, children }: InCopyProps) {
  const editor = useEditor();
  const [draft] = useState(() => createDraft({ saved: editor.draft.getState().saved, document }));
  const tell = useEffectEvent(onChange);
  useEffect(
    () => draft.subscribe((now, before) => now.document !== before.document && tell(now.document)),
    [draft],
  );
  const copy = useMemo(() => {
    const scopes = editor.project.scopes.concat(waived ?? []);
    return { ...editor, draft, project: { ...editor.project, scopes } };
  }, [editor, draft, waived]);
  return <EditorContext value={copy}>{children}</EditorContext>;
}
