import type { Api } from "@/api/types";
import { effectInWords } from "@/baseline/effects";
import { valueAt } from "@/document/paths";
import type { Readout } from "@/document/readouts";
import type { Action, Trigger } from "@/document/triggers";
import { fitInWords } from "@/fits/words";
import { KINDS } from "@/readouts/kinds";

function deedOf(action: Action): string {
  switch (action.type) {
    case "door":
      return `${action.open ? "open" : "close"} ${action.door}`;
    case "source":
      return `switch ${action.source} ${action.active ? "on" : "off"}`;
    case "treatment":
      return "give the treatment";
    case "mark":
      return `mark ${action.name}`;
    case "end":
      return "end the run";
    case "passage": {
      const { entry_point, arena, pair, one_way } = action;
      const notes = [pair && `pair ${pair}`, one_way && "one way"].filter(Boolean).join(", ");
      return `go to ${entry_point}${arena ? ` in ${arena}` : ""}${notes && ` (${notes})`}`;
    }
  }
}

const actionsInWords = (actions: Action[]): string =>
  actions.map((one) => deedOf(one) + (one.delay_s ? ` after ${one.delay_s} s` : "")).join("; ");

function zoneInWords({ rect, rotation, circle, polygon, arena }: Api["TriggerZone"]): string {
  const form = rect ? "rectangle" : circle ? "circle" : "polygon";
  const turn = rotation ? `, turned by ${rotation}°,` : "";
  return `the ${form} ${inBrief(rect ?? circle ?? polygon)}${turn}${arena ? ` in ${arena}` : ""}`;
}

function triggerInWords(trigger: Trigger): string {
  const { label, enabled, zone, region, when, stay_s, repeat, actions } = trigger;
  const verb = { enter: "enters", leave: "leaves", stay: `stays ${stay_s} s in` }[when];
  return [
    label && `${label}.`,
    !enabled && "Disabled.",
    `${repeat ? "Each" : "The first"} time the rat ${verb} ${zone ? zoneInWords(zone) : region}:`,
    `${actionsInWords(actions) || "no action"}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const PHRASES: Record<string, (value: string[]) => string> = {
  regions: (names) => names.join(", "),
  against: (names) => `before ${names.join(", ")}`,
  count: (pattern) => `counting ${pattern}`,
  first: (count) => `in the first ${count} entries`,
  within_cm: (cm) => `within ${cm} cm`,
  for_s: (seconds) => `for ${seconds} s or more`,
  until: (names) => `until ${names.join(" or ")} is entered`,
  count_start: () => "not counting the start",
  of: (names) => `of ${names.join(" + ")}`,
  over: (names) => `over ${names.join(" + ")}`,
};
const BEFORE_REGIONS: Partial<Record<Readout["type"], string>> = {
  entries: "to",
  latency: "to",
  first_choice: "of",
};

function readoutInWords(readout: Readout): string {
  const { label, type } = readout;
  const phrases = Object.entries(PHRASES).flatMap(([key, phrase]) => {
    const value = valueAt(readout, [key]) ?? [];
    if (value === true || String(value) === "") return [];
    const words = phrase(value as string[]);
    return key === "regions" ? `${BEFORE_REGIONS[type] ?? "in"} ${words}` : words;
  });
  return `${label && `${label}. `}${`${KINDS[type].title} ${phrases.join(", ")}`.trim()}.`;
}

const has = (value: unknown, ...keys: string[]) =>
  typeof value === "object" && value !== null && keys.every((key) => key in value);

/** Any value of a document on one line. The larger objects are put as sentences. */
export function inBrief(value: unknown): string {
  if (Array.isArray(value)) {
    if (value.length > 0 && value.every((item) => has(item, "type", "delay_s")))
      return actionsInWords(value);
    return `[${value.map(inBrief).join(", ")}]`;
  }
  if (typeof value !== "object" || value === null) return String(value);
  if (has(value, "when", "repeat", "actions")) return triggerInWords(value as Trigger);
  if (has(value, "id", "label", "type") && Object.hasOwn(KINDS, (value as Readout).type))
    return readoutInWords(value as Readout);
  if (has(value, "rect", "polygon", "arena")) return zoneInWords(value as Api["TriggerZone"]);
  if (has(value, "factors")) return `Assumed: ${effectInWords(value)}.`;
  if (has(value, "tracks", "measures", "mean_error")) return fitInWords(value as Api["Fit"]);
  const given = Object.entries(value).filter(([, inner]) => inner !== null && String(inner) !== "");
  return given.map(([key, inner]) => `${key} ${inBrief(inner)}`).join(", ");
}
