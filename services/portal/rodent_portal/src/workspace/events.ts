import type { Api, Document, Point } from "@/api/types";
import { find, nameOf } from "@/document/things";
import { formatNumber, inWords } from "@/ui/format";

/** What happened to the world. It takes effect once `step` steps are done. */
export interface RunEvent {
  step: number;
  time: number;
  type: "door" | "source" | "treatment" | "controller";
  id: string | null;
  origin: "schedule" | "intervention";
  open?: boolean;
  active?: boolean;
  position?: Point;
  condition?: string;
  profile?: string;
  model?: Api["ModelReference"] | null;
}

export const eventsOf = (holder: { events: unknown[] }) => holder.events as RunEvent[];

export function eventInWords(document: Document, event: RunEvent): string {
  const { type, id, open, active, position, condition, profile, model } = event;
  if (type === "treatment") return `${inWords(condition ?? "treatment")} is given`;
  if (type === "controller") {
    if (model) return `${model.name}, version ${model.version}, takes control`;
    return profile
      ? `The ${profile.replaceAll("_", " ")} profile takes control`
      : "The baseline's settings change";
  }
  const thing = find(document, type, id ?? "");
  const name = thing ? nameOf(thing) : id;
  if (type === "door") return `${name} ${open ? "opens" : "closes"}`;
  const switched = active !== undefined && `goes ${active ? "on" : "off"}`;
  const moved =
    position && `moves to ${position.map((value) => formatNumber(value, 1)).join(", ")}`;
  return `${name} ${[switched, moved].filter(Boolean).join(" and ")}`;
}

export function eventColour(document: Document, { type, id }: RunEvent): string {
  if (type === "source") return `var(--${find(document, type, id ?? "")?.type})`;
  return type === "door" ? "var(--mantine-color-orange-7)" : "var(--mantine-color-text)";
}
