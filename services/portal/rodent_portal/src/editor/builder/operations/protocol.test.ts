import { describe, expect, test } from "vitest";
import type { Api, Document } from "@/api/types";
import { needsAt, needsBetween } from "@/document/schema";
import { sheetOf, wholeOf } from "@/document/sheets";
import { find, type Kind, listOf, type Thing } from "@/document/things";
import { passagesOf, type Trigger, zoneLike } from "@/document/triggers";
import { createDraft, shownArena } from "../../draft";
import { inBrief } from "../../history/words";
import { timedParts } from "../../schedule/retime";
import { addRegion } from "./adding";
import { pasted } from "./copying";
import { everything } from "./members";
import { moved, shift, turn } from "./moving";
import { addArena, addPair } from "./protocol";
import { renamed, withArenaRenamed, without, withoutArena } from "./references";

const floor = { width: 100, depth: 100, outline: null, walls: [], doors: [], bridges: [] };
const tube = [{ id: "tube", position: [50, 50], heading: 0 }];
const way = (arena: string | null) => ({
  type: "passage",
  delay_s: 0,
  arena,
  entry_point: "tube",
  pair: "link",
});
const trigger = (id: string, place: object, ...actions: object[]) => ({
  ...{ id, label: "", enabled: true, region: null, zone: null, when: "enter", repeat: false },
  ...place,
  actions,
});
const shut = { type: "door", delay_s: 2, door: "gate", open: false };
const dim = { type: "source", delay_s: 0, source: "lamp", active: false };
const lab = {
  simulation: { steps: 0 },
  rat: { start: [10, 90], heading: 0, radius: 2.5 },
  treatment: { chamber: null, administration_step: 0 },
  arena: {
    ...floor,
    regions: [{ id: "region_1", rect: [0, 0, 9, 9], rotation: 0 }],
    entry_points: tube,
  },
  arenas: [
    {
      ...floor,
      id: "field",
      regions: [{ id: "corner", rect: [0, 0, 20, 30], rotation: 0 }],
      walls: [{ id: "fence", start: [40, 0], end: [40, 40], thickness: 2 }],
      doors: [{ id: "gate", wall: "fence", position: [40, 10], width: 12, events: [{ step: 7 }] }],
      entry_points: tube,
    },
  ],
  stimuli: [
    { id: "lamp", type: "light", arena: "field", position: [5, 5], events: [] },
    { id: "tone", type: "sound", position: [6, 6], events: [] },
  ],
  triggers: [
    trigger("out", { zone: zoneLike({ rect: [90, 40, 10, 20] }, null) }, way("field")),
    trigger("back", { zone: zoneLike({ rect: [0, 40, 10, 20] }, "field") }, way("main")),
    trigger("choice", { region: "corner" }, shut, dim),
    trigger("signal", { region: "region_1" }, dim),
  ],
} as unknown as Document;
const reference = {
  document_schema: {},
  key_scopes: { arena: "arena", arenas: "arena", triggers: "simulation" },
  action_scopes: { door: "arena", passage: "arena" },
} as unknown as Api["Reference"];

const [home, field] = [sheetOf(lab, "main"), sheetOf(lab, "field")];
const thing = (kind: Kind, id: string): Thing => ({ kind, id });
const named = (document: Document, id: string) => find(document, "trigger", id) as Trigger;
const idsOf = (document: Document) => listOf(document, "trigger").map(({ id }) => id);
const waysOf = (document: Document) =>
  listOf(document, "trigger")
    .flatMap(passagesOf)
    .map(({ arena, entry_point, pair }) => `${arena} ${entry_point} ${pair}`);

describe("a sheet", () => {
  test("goes back into its document unchanged", () => {
    expect(wholeOf(home)).toStrictEqual(lab);
    expect(wholeOf(field)).toStrictEqual(lab);
  });

  test("is edited apart from the other arenas, and the rat", () => {
    const next = wholeOf(moved(field, everything(field), shift([1, 2])));
    expect(next.arena).toBe(lab.arena);
    expect(next.rat).toBe(lab.rat);
    expect(next.stimuli.map(({ position }) => position)).toEqual([
      [6, 7],
      [6, 6],
    ]);
    expect(next.triggers?.map(({ zone }) => zone?.rect?.[0])).toEqual([
      90,
      1,
      undefined,
      undefined,
    ]);
    const turned = moved(field, [thing("entry", "tube")], turn([50, 40], 90));
    expect(turned.arena.entry_points).toEqual([{ id: "tube", position: [40, 40], heading: 90 }]);
  });

  test("gives new things ids that no arena has", () => {
    expect(addRegion(reference, field, {}).selection).toEqual([thing("region", "region_2")]);
    const { document, arena } = addArena(reference, lab);
    expect([arena, addArena(reference, document).arena]).toEqual(["arena_2", "arena_3"]);
  });
});

describe("triggers follow", () => {
  test("a new id, from any arena", () => {
    expect(named(renamed(field, "door", "gate", "g"), "choice").actions[0]).toMatchObject({
      door: "g",
    });
    expect(named(renamed(field, "source", "lamp", "l"), "signal").actions).toMatchObject([
      { source: "l" },
    ]);
    expect(named(renamed(field, "region", "corner", "c"), "choice").region).toBe("c");
  });

  test("an entry point, and not its namesake in another arena", () => {
    const next = renamed(field, "entry", "tube", "pipe");
    expect(listOf(next, "entry").map(({ id }) => id)).toEqual(["tube", "pipe"]);
    expect(waysOf(next)).toEqual(["field pipe link", "main tube link"]);
    expect(idsOf(without(field, [thing("entry", "tube")]))).toEqual(["back", "choice", "signal"]);
  });

  test("an arena's id", () => {
    const next = withArenaRenamed(
      withArenaRenamed(lab, "field", "yard", ""),
      "main",
      "cage",
      "Cage",
    );
    expect(waysOf(next)).toEqual(["yard tube link", "cage tube link"]);
    expect([next.stimuli[0]?.arena, named(next, "back").zone?.arena]).toEqual(["yard", "yard"]);
    expect(withArenaRenamed(next, "cage", "main", "").arena).toStrictEqual(lab.arena);
  });

  test("a deletion: they lose the action, and keep a region's shape", () => {
    const next = without(field, [thing("wall", "fence"), thing("region", "corner")]);
    expect(named(next, "choice")).toMatchObject({
      region: null,
      zone: { rect: [0, 0, 20, 30], arena: "field" },
      actions: [dim],
    });
  });

  test("the removal of an arena, which leaves no empty list behind", () => {
    const next = withoutArena(lab, "field");
    expect(next.triggers).toMatchObject([{ id: "signal", actions: [] }]);
    expect(next.stimuli.map(({ id }) => id)).toEqual(["tone"]);
    const bare = without(next, everything(next));
    expect(["arenas" in bare, "triggers" in bare, "entry_points" in bare.arena]).toEqual([
      false,
      false,
      false,
    ]);
  });
});

describe("copies", () => {
  const copied = (into: Document, ...things: Thing[]) =>
    wholeOf(pasted(into, { from: field, things }, [5, 0]).document);

  test("name each other, in the arena that they are pasted into", () => {
    const next = copied(
      home,
      thing("trigger", "choice"),
      thing("wall", "fence"),
      thing("source", "lamp"),
    );
    expect(named(next, "choice_1")).toMatchObject({
      region: null,
      zone: { rect: [5, 0, 20, 30], arena: null },
      actions: [{ door: "gate_1" }, { source: "lamp_1" }],
    });
    expect(find(next, "source", "lamp_1")).not.toHaveProperty("arena");
  });

  test("never crowd a pair, and a cut passage keeps its own", () => {
    const back = thing("trigger", "back");
    expect(waysOf(copied(field, back)).at(-1)).toBe("main tube null");
    const cut = sheetOf(without(field, [back]), "field");
    expect(waysOf(copied(cut, back))).toEqual(waysOf(lab));
  });

  test("leave out actions on what another experiment lacks", () => {
    const next = copied(withoutArena(lab, "field"), thing("trigger", "choice"));
    expect(named(next, "choice").actions).toEqual([]);
  });
});

test("a pair's entry points lie beside its mouths, and avoid a wall", () => {
  const one = { arena: "main", rect: [0, 0, 10, 20] as [number, number, number, number] };
  const pair = addPair(reference, lab, one, { arena: "field", rect: [25, 0, 10, 10] });
  const next = wholeOf(pair.document);
  expect(waysOf(next).slice(2)).toEqual(["field entry_1 pair_1", "main entry_1 pair_1"]);
  expect(listOf(next, "entry").filter(({ id }) => id === "entry_1")).toEqual([
    { id: "entry_1", position: [15, 10], heading: 0 },
    { id: "entry_1", position: [30, 15], heading: 90 },
  ]);
});

test("a trigger takes the scopes of all that it acts on, before and after", () => {
  const needs = (after: Document) => new Set(needsBetween(reference, lab, after));
  expect(needsAt(reference, lab, ["triggers", 2, "label"])).toEqual([
    "simulation",
    "arena",
    "light",
  ]);
  expect(needs(without(home, [thing("trigger", "signal")]))).toEqual(
    new Set(["simulation", "light"]),
  );
  const { triggers: _, ...none } = lab;
  expect(needs(none)).toEqual(new Set(["simulation", "arena", "light"]));
  expect(needs(wholeOf(moved(field, [thing("region", "corner")], shift([1, 1]))))).toEqual(
    new Set(["arena"]),
  );
});

test("the plan turns to what is selected, and to what is undone", () => {
  const now = createDraft({ document: lab, saved: {} as Api["Experiment"] }).getState;
  now().select([thing("door", "gate")]);
  now().select([thing("entry", "tube")]);
  expect(shownArena(now())).toBe("field");
  now().edit("Remove", (document) => withoutArena(document, "field"));
  now().show("main");
  expect(shownArena(now())).toBe("main");
  now().undo();
  expect(shownArena(now())).toBe("field");
});

test("doors of every arena are retimed", () => {
  expect(timedParts(lab).map(({ path }) => path.join("/"))).toEqual([
    "arenas/0/doors/0/events/0/step",
  ]);
});

test("triggers and their actions read as sentences", () => {
  expect(inBrief(named(lab, "choice"))).toBe(
    "The first time the rat enters corner: close gate after 2 s; switch lamp off.",
  );
  expect(inBrief({ ...named(lab, "back"), when: "stay", stay_s: 3, repeat: true })).toBe(
    "Each time the rat stays 3 s in the rectangle [0, 40, 10, 20] in field: go to tube in main (pair link).",
  );
  expect(inBrief([dim])).toBe("switch lamp off");
});
