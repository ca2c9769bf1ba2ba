import { setDiagnostics } from "@codemirror/lint";
import { Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useRef, useState } from "react";
import { whyNot } from "@/api/access";
import { textOf } from "@/document/text";
import { useEditor } from "../context";
import classes from "./Checks.module.css";
import { changeBetween, jsonEditing, underlinesOf } from "./codeEditor";
import { useInspection } from "./inspection";
import { usePanel } from "./panel";

const TYPING_PAUSE_MS = 700;

export function JsonView() {
  const { draft, project } = useEditor();
  const { text, report } = useInspection();
  const chosen = usePanel((panel) => panel.chosen);
  const parent = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const refusal = whyNot(project, "researcher");

  useEffect(() => {
    let [burst, typedAt, timer] = [0, 0, 0];
    const textNow = () => draft.getState().typed?.text ?? textOf(draft.getState().document);
    const onTyping = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged || transactions.some((done) => done.annotation(Transaction.remote))) return;
      if (Date.now() - typedAt > TYPING_PAUSE_MS) burst = Date.now();
      typedAt = Date.now();
      draft.getState().type("Edit the JSON", state.doc.toString(), `json ${burst}`);
    });
    const catchUp = () => {
      const [shown, wanted] = [made.state.doc.toString(), textNow()];
      if (shown !== wanted)
        made.dispatch({
          changes: changeBetween(shown, wanted),
          annotations: Transaction.remote.of(true),
        });
    };
    const made = new EditorView({
      parent: parent.current as HTMLElement,
      doc: textNow(),
      extensions: [
        jsonEditing(refusal !== undefined),
        onTyping,
        EditorView.domEventObservers({ focus: catchUp }),
      ],
    });
    // Laying out a large document takes too long to do at each move of a drag.
    const unsubscribe = draft.subscribe(() => {
      clearTimeout(timer);
      timer = window.setTimeout(catchUp, made.hasFocus ? 0 : 100);
    });
    setView(made);
    return () => {
      unsubscribe();
      clearTimeout(timer);
      made.destroy();
    };
  }, [draft, refusal]);

  useEffect(() => {
    if (view && report && view.state.doc.toString() === text) {
      view.dispatch(setDiagnostics(view.state, underlinesOf(view.state.doc, report.diagnostics)));
    }
  }, [view, text, report]);

  useEffect(() => {
    if (!view || !chosen?.line) return;
    const { from } = view.state.doc.line(Math.min(chosen.line, view.state.doc.lines));
    view.dispatch({
      selection: { anchor: from },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
  }, [view, chosen]);

  return <div ref={parent} className={classes.json} title={refusal} />;
}
