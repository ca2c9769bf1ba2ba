import { expect, test } from "vitest";
import { sentenceOf } from "./sentences";

const author = "lead@lab.example";
const id = "0a1b2c3d-0000-4000-8000-000000000000";

test.each([
  [
    "member.changed",
    { email: "b@lab.example", role: "researcher", scopes: ["light", "sound"] },
    null,
    "Made b@lab.example a researcher with the light and sound scopes.",
  ],
  [
    "member.added",
    { role: "observer", scopes: [] },
    null,
    "Added a deleted account as an observer.",
  ],
  ["member.removed", { email: author }, null, "Left the project."],
  [
    "experiment.saved",
    { number: 2, note: "Dimmer" },
    "Maze",
    "Saved version 2 of “Maze”, with the note “Dimmer”.",
  ],
  ["experiment.saved", { number: 1, note: "" }, null, "Saved version 1 of a deleted experiment."],
  [
    "batch.submitted",
    { id, version: 3, runs_total: 1200 },
    "Maze",
    "Queued batch 0a1b2c3d: 1,200 runs of version 3 of “Maze”.",
  ],
  ["run.cancelled", { id }, null, "Cancelled run 0a1b2c3d."],
  ["model.version_deleted", { number: 4 }, "Forager", "Deleted version 4 of “Forager”."],
  ["project.archived", { name: "Pilot" }, null, 'project.archived: {"name":"Pilot"}'],
])("%s is told in words", (action, details, subject, sentence) => {
  expect(sentenceOf({ action, details, subject, author })).toBe(sentence);
});
