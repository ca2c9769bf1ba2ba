import type { Kind, Thing } from "@/document/things";

export const tagged = (kind: Kind, id: string) => ({ "data-kind": kind, "data-id": id });

/** The thing that an element of the plan's layers draws. */
export function thingDrawnBy(target: EventTarget | null): Thing | undefined {
  const data = (target as Element | null)?.closest<SVGElement>("[data-kind]")?.dataset;
  return data && { kind: data.kind as Kind, id: data.id as string };
}
