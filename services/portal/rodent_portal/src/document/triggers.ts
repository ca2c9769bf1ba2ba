import type { Api, Document } from "@/api/types";
import { arenaOfTrigger } from "./arenas";
import { find } from "./things";

export type Trigger = Api["Trigger"];
export type Action = Trigger["actions"][number];

export const passagesOf = ({ actions }: Trigger): Api["PassageAction"][] =>
  actions.filter((action) => action.type === "passage");

/** The zone or the region that a trigger watches. */
export const placeOf = (document: Document, { zone, region }: Trigger) =>
  zone ?? find(document, "region", region);

export const arenaLedTo = (document: Document, trigger: Trigger, way: Api["PassageAction"]) =>
  way.arena ?? arenaOfTrigger(document, trigger);

/** A zone with the shape of a region, or of another zone. */
export function zoneLike(
  { rect = null, rotation = 0, circle = null, polygon = null }: Partial<Api["TriggerZone"]>,
  arena: string | null,
): Api["TriggerZone"] {
  return { rect, rotation, circle, polygon, arena };
}
