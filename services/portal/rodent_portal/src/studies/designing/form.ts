import type { Api } from "@/api/types";
import { isOfTreatment, type Overrides } from "@/baseline/effects";
import { readSeed } from "@/batches/seeds";
import { asText, type Place } from "@/batches/submitting/places";
import { required } from "@/batches/submitting/readings";
import { overridesToSend, type Variant } from "@/batches/submitting/variants";
import { type Schema, schemaIn } from "@/document/schema";
import { readNumber } from "@/editor/fields/numbers";
import type { Reading } from "@/editor/fields/useTyped";

export interface GroupForm extends Variant {
  animals: string;
  /** Overrides that are not typed: the treatment's, and any that no field can show. */
  given: Overrides;
}

/** A design as it is being typed. An empty number is left to the server's default. */
export interface StudyForm {
  name: string;
  notes: string;
  groups: GroupForm[];
  /** A group's key. */
  control: number;
  readouts: string[];
  variation: Record<string, number> | null;
  correction: Api["PowerSettings"]["correction"];
  numbers: Record<NumberName, string>;
}

export const NUMBERS = {
  animals: { label: "Animals a group", path: ["animals"] },
  seed: { label: "Seed", path: ["seed"] },
  alpha: { label: "Alpha", path: ["power", "alpha"] },
  target: { label: "Target power", path: ["power", "target"] },
  sizes: { label: "Group sizes to try", path: ["power", "sizes"] },
  replicates: { label: "Replicates", path: ["power", "replicates"] },
  pool: { label: "Pool", path: ["power", "pool"] },
};
export type NumberName = keyof typeof NUMBERS;

export const BLANK_GROUP: GroupForm = { key: 0, name: "", overrides: [], animals: "", given: {} };

export function readTyped(study: Schema, name: NumberName, text: string): Reading<unknown> {
  const schema = schemaIn(study, NUMBERS[name].path);
  if (text.trim() === "") return { value: undefined };
  if (name === "seed") return readSeed(text);
  if (!schema.items) return readNumber(text, schema);
  const parts = (text.match(/[^\s,]+/g) ?? []).map((part) => readNumber(part, schema.items ?? {}));
  const value = parts.flatMap((part) => ("value" in part ? [part.value] : []));
  return parts.find((part) => "fault" in part) ?? { value };
}

export function faultInGroupName({ key, name }: GroupForm, all: GroupForm[]) {
  if (name.trim() === "") return "Enter a name.";
  const isTaken = all.some((other) => other.key < key && other.name === name);
  return isTaken ? "Another group has this name." : undefined;
}

type Begun = Partial<Omit<Api["StudyDesign"], "groups">> & { groups: Partial<Api["Group"]>[] };

/** Where the experiment has an effect, its placebo is set against its medicine. */
export function firstDesign(treats: boolean): Begun {
  const under = (condition: string) => (treats ? { "treatment.condition": condition } : {});
  return {
    groups: [
      { name: "control", overrides: under("placebo") },
      { name: "treated", overrides: under("medicine") },
    ],
  };
}

export function formOf(design: Begun, places: Place[]): StudyForm {
  const { name = "", notes = "", readouts = [], variation = null, power } = design;
  const groups = design.groups.map(({ name = "", overrides = {}, animals }, key) => {
    const group: GroupForm = { key, name, animals: asText(animals), overrides: [], given: {} };
    for (const [named, value] of Object.entries(overrides)) {
      const place = places.find((one) => one.name === named);
      if (place) group.overrides.push({ place, text: asText(value) });
      else group.given[named] = value;
    }
    return group;
  });
  const given: Partial<Record<NumberName, unknown>> = { ...design, ...power };
  const texts = (Object.keys(NUMBERS) as NumberName[]).map((key) => [key, asText(given[key])]);
  return {
    name,
    notes,
    groups,
    control: groups.find((group) => group.name === design.control)?.key ?? 0,
    readouts,
    variation,
    correction: power?.correction ?? "none",
    numbers: Object.fromEntries(texts),
  };
}

export const controlOf = ({ groups, control }: StudyForm) =>
  groups.find(({ key }) => key === control) ?? groups[0];

/** As the server takes it. It throws for the first field that cannot be read. */
export function designOf(form: StudyForm, study: Schema) {
  const read = (name: NumberName, text = form.numbers[name], whose = "") =>
    required(whose + NUMBERS[name].label, readTyped(study, name, text));
  return {
    name: form.name || undefined,
    notes: form.notes,
    groups: form.groups.map((group) => ({
      name: group.name,
      animals: read("animals", group.animals, `Group “${group.name}”, `),
      overrides: { ...group.given, ...overridesToSend("Group", group) },
    })),
    control: controlOf(form)?.name,
    animals: read("animals"),
    readouts: form.readouts,
    variation: form.variation,
    seed: read("seed"),
    power: {
      alpha: read("alpha"),
      correction: form.correction,
      target: read("target"),
      sizes: read("sizes"),
      replicates: read("replicates"),
      pool: read("pool"),
    },
  };
}

/** A group's treatment has fields of its own, and all groups share the step length. */
export const isForGroups = ({ name }: Place) => !isOfTreatment(name) && name !== "simulation.dt";

/** A form that was begun on an earlier version, with the values of this one beside its own. */
export const withPlaces = (form: StudyForm, places: Place[]): StudyForm => ({
  ...form,
  groups: form.groups.map((group) => ({
    ...group,
    overrides: group.overrides.map(({ place, text }) => ({
      place: places.find(({ name }) => name === place.name) ?? place,
      text,
    })),
  })),
});
