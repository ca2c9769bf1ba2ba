import { expect, test } from "vitest";
import type { Api, Document } from "@/api/types";
import { createDraft } from "./draft";

function opened() {
  const document = { name: "Start" } as Document;
  const draft = createDraft({ document, saved: { document } as Api["Experiment"] });
  const rename = (name: string, gesture?: string) =>
    draft.getState().edit("Rename", (now) => ({ ...now, name }), gesture);
  return { now: draft.getState, rename };
}

test("only the gesture under way is taken back, and it cannot be redone", () => {
  const { now, rename } = opened();
  rename("Kept");
  rename("Ke", "/name");
  rename("K", "/name");
  now().takeBack("/notes");
  expect(now().document.name).toBe("K");
  now().takeBack("/name");
  now().takeBack("/name");
  expect([now().document.name, now().past.length, now().future]).toEqual(["Kept", 1, []]);
});

test("the selection goes back and forth with an edit that changed it", () => {
  const { now } = opened();
  now().select([{ kind: "source", id: "old" }]);
  now().edit("Change id", (document) => {
    document.name = "Changed";
    now().select([{ kind: "source", id: "new" }]);
  });
  now().undo();
  expect(now().selection).toEqual([{ kind: "source", id: "old" }]);
  now().redo();
  expect(now().selection).toEqual([{ kind: "source", id: "new" }]);
});
