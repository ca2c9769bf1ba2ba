import type { Api, Document } from "@/api/types";
import { arenaName, arenaNamed, viewOf } from "@/document/arenas";
import { find, type ListedKind, nameOf } from "@/document/things";
import { formatNumber, inWords } from "@/ui/format";

/** What happened to the world. It takes effect once `step` steps are done. */
export type RunEvent = Api["RunEvent"];

export const eventsOf = (holder: { events: unknown[] }) => holder.events as RunEvent[];

function named(document: Document, kind: ListedKind, id: string | null | undefined): string {
  const thing = find(document, kind, id ?? "");
  return thing ? nameOf(thing) : (id ?? "");
}

function passageInWords(document: Document, { id, arena = "" }: RunEvent): string {
  const entry = named(viewOf(document, arena), "entry", id);
  const reached = document.arenas && arenaNamed(document, arena);
  return `The rat arrives ${reached ? `in ${arenaName(reached)}, ` : ""}at ${entry}`;
}

export function eventInWords(document: Document, event: RunEvent): string {
  const { type, id, open, active, position, condition, profile, model } = event;
  if (type === "treatment") return `${inWords(condition ?? "treatment")} is given`;
  if (type === "controller") {
    if (model) return `${model.name}, version ${model.version}, takes control`;
    return profile
      ? `The ${profile.replaceAll("_", " ")} profile takes control`
      : "The baseline's settings change";
  }
  if (type === "passage") return passageInWords(document, event);
  if (type === "mark") return `“${id}” is marked`;
  if (type === "end") return "The run ends";
  const name = named(document, type === "skipped" ? "trigger" : type, id);
  if (type === "trigger") return `Trigger “${name}” fires`;
  if (type === "skipped") {
    return event.limit === "jumps_a_step"
      ? `Trigger “${name}” skips its passage: too many jumps in one step`
      : `Trigger “${name}” does not fire: too many of its firings are waiting`;
  }
  if (type === "door") return `${name} ${open ? "opens" : "closes"}`;
  const switched = active !== undefined && `goes ${active ? "on" : "off"}`;
  const moved =
    position && `moves to ${position.map((value) => formatNumber(value, 1)).join(", ")}`;
  return `${name} ${[switched, moved].filter(Boolean).join(" and ")}`;
}

/** "Schedule", "Intervention", or the trigger that did it. */
export const causeInWords = (document: Document, { origin, trigger }: RunEvent): string =>
  trigger ? `Trigger: ${named(document, "trigger", trigger)}` : inWords(origin);

const COLOURS: Partial<Record<RunEvent["type"], string>> = {
  door: "var(--mantine-color-orange-7)",
  trigger: "var(--trigger)",
  mark: "var(--trigger)",
  passage: "var(--passage)",
  skipped: "var(--mantine-color-red-7)",
};

export function eventColour(document: Document, { type, id }: RunEvent): string {
  if (type === "source") return `var(--${find(document, type, id ?? "")?.type})`;
  return COLOURS[type] ?? "var(--mantine-color-text)";
}
