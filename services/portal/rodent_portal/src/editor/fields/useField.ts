import { useEffect, useRef } from "react";
import { whyNot } from "@/api/access";
import type { Document } from "@/api/types";
import { type Path, pointerTo, setAt, valueAt } from "@/document/paths";
import { needsAt, schemaAt } from "@/document/schema";
import { useDraft, useEditor } from "../context";

export interface FieldProps<Value> {
  path: Path;
  label: string;
  description?: string;
  /** Why it may not be changed, where a change reaches further than its path. */
  whyNot?: string;
  /** Makes the change, where it takes more than setting the value. */
  write?: (document: Document, value: Value) => void;
}

export const isWithin = (pointer: string, outer: string): boolean =>
  `${pointer}/`.startsWith(`${outer}/`);

/** Why the user may not change what is at a path, if they may not. */
export function useRefusal(path: Path): string | undefined {
  const { project, reference } = useEditor();
  return useDraft((now) => whyNot(project, ...needsAt(reference, now.document, path)));
}

/** A ref for the control that takes the focus when `pointer`, or what holds it, is sought. */
export function useSought<Control extends HTMLElement>(pointer: string) {
  const { draft } = useEditor();
  const sought = useDraft(({ sought }) => (sought && isWithin(pointer, sought) ? sought : null));
  const ref = useRef<Control>(null);
  useEffect(() => {
    // Effects run in the order of the screen, so the first field inside an object answers for it.
    if (!sought || draft.getState().sought !== sought) return;
    ref.current?.scrollIntoView({ block: "center" });
    ref.current?.focus();
    draft.setState({ sought: undefined });
  }, [sought, draft]);
  return ref;
}

/** Ties an input to a value of the draft, with the schema's range and the scope that it takes. */
export function useField<Value, Control extends HTMLElement = HTMLInputElement>({
  path,
  label,
  description,
  write,
  whyNot: further,
}: FieldProps<Value>) {
  const { draft, reference } = useEditor();
  const pointer = pointerTo(path);
  const value = useDraft((now) => valueAt(now.document, path)) as Value;
  const refusal = useRefusal(path) ?? further;
  const ref = useSought<Control>(pointer);

  function set(next: Value, { typing = false } = {}) {
    const change = (document: Document) =>
      void (write ? write(document, next) : setAt(document, path, next));
    draft.getState().edit(`Change ${label.toLowerCase()}`, change, typing ? pointer : undefined);
  }

  return {
    value,
    set,
    takeBack: () => draft.getState().takeBack(pointer),
    refusal,
    pointer,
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
