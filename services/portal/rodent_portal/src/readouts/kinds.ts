import type { Api, Document } from "@/api/types";
import type { Readout } from "@/document/readouts";
import { withDefaults } from "@/document/schema";
import { freeId, listOf } from "@/document/things";

export const KINDS = {
  time: { title: "Time", schema: "Time" },
  distance: { title: "Distance", schema: "Distance" },
  entries: { title: "Entries", schema: "Entries" },
  latency: { title: "Latency", schema: "Latency" },
  near_walls: { title: "Time near walls", schema: "NearWalls" },
  immobility: { title: "Immobility", schema: "Immobility" },
  first_choice: { title: "First choice", schema: "FirstChoice" },
  sequence: { title: "Visit sequence", schema: "Sequence" },
  ratio: { title: "Ratio", schema: "Ratio" },
} as const satisfies Record<Readout["type"], { title: string; schema: keyof Api }>;

export const termsIn = ({ readouts = [] }: Document): Readout[] =>
  readouts.filter(({ type }) => type !== "ratio");

/** A new one that is sound as it stands, or why there can be none yet. */
export function usualReadout(
  reference: Api["Reference"],
  document: Document,
  type: Readout["type"],
): Readout | string {
  const regions = listOf(document, "region").map(({ id }) => id);
  const terms = termsIn(document).map(({ id }) => id);
  const made = (given: object = {}) =>
    withDefaults(reference, KINDS[type].schema, {
      id: freeId(document.readouts ?? [], type),
      type,
      ...given,
    } as Partial<Readout>);
  switch (type) {
    case "entries":
    case "latency":
      return regions[0] ? made({ regions: regions.slice(0, 1) }) : "Draw a region first.";
    case "first_choice":
      return regions[1]
        ? made({ regions: regions.slice(0, 1), against: regions.slice(1, 2) })
        : "Draw two regions first.";
    case "sequence":
      return regions[1]
        ? made({ regions: regions.slice(0, 3), count: "alternations" })
        : "Draw two regions first.";
    case "ratio":
      return terms[0]
        ? made({ of: terms.slice(0, 1), over: terms.slice(-1) })
        : "Add the read-outs that it divides first.";
    default:
      return made();
  }
}
