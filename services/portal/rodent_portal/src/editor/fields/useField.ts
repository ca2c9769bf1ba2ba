import { useEffect, useRef } from "react";
import { whyNot } from "@/api/access";
import type { Document } from "@/api/types";
import { type Path, pointerTo, setAt, valueAt } from "@/document/paths";
import { needAt, schemaAt } from "@/document/schema";
import { useDraft, useEditor } from "../context";

export interface FieldProps<Value> {
  path: Path;
  label: string;
  description?: string;
  /** Makes the change, where it takes more than setting the value. */
  write?: (document: Document, value: Value) => void;
}

/** Ties an input to a value of the draft, with the schema's range and the scope that it takes. */
export function useField<Value>({ path, label, description, write }: FieldProps<Value>) {
  const { draft, project, reference } = useEditor();
  const pointer = pointerTo(path);
  const value = useDraft((now) => valueAt(now.document, path)) as Value;
  const refusal = useDraft((now) => whyNot(project, needAt(reference, now.document, path)));
  const isSought = useDraft(({ sought }) => sought === pointer);
  const ref = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (!isSought) return;
    ref.current?.scrollIntoView({ block: "center" });
    ref.current?.focus();
    draft.setState({ sought: undefined });
  }, [isSought, draft]);

  function set(next: Value, { typing = false } = {}) {
    const change = (document: Document) =>
      void (write ? write(document, next) : setAt(document, path, next));
    draft.getState().edit(`Change ${label.toLowerCase()}`, change, typing ? pointer : undefined);
  }

  return {
    value,
    set,
    refusal,
    schema: schemaAt(reference, draft.getState().document, path),
    input: {
      ref,
      label,
      description,
      size: "xs",
      disabled: refusal !== undefined,
      "aria-description": refusal,
      "data-pointer": pointer,
      onBlur: () => draft.getState().endGesture(),
    } as const,
  };
}
