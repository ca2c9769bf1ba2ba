import type { Api, Document } from "@/api/types";
import { find, nameOf } from "@/document/things";
import { formatNumber, inWords } from "@/ui/format";

export type OwnerKind = "region" | "source" | "trigger";
export type MeasureKind = "total" | "response" | "readout" | "mark" | OwnerKind;

export interface Measure {
  kind: MeasureKind;
  /** The region's, source's, trigger's or read-out's id. Empty for the other kinds. */
  id: string;
  /** "Totals", "Region: Nest", "Source: Lamp" or "Response". */
  group: string;
  /** What is measured, within its group: "Time". */
  label: string;
  /** Empty for a count or a pure number. */
  unit: string;
}

/** Not a measure, but the mark of runs whose treatment had an assumed effect. */
export const ASSUMED_EFFECT = "assumed_effect";

type Wording = [label: string, unit?: string];

const TOTALS = new Map<string, Wording>([
  ["steps", ["Steps"]],
  ["duration_s", ["Duration", "s"]],
  ["distance_cm", ["Distance", "cm"]],
  ["mean_speed_cm_s", ["Mean speed", "cm/s"]],
]);

/** By what follows the dot. That alone tells the kind, as ids may be shared, or be `response`. */
const PARTS = new Map<string, ["response" | OwnerKind, ...Wording]>([
  ["steps", ["region", "Steps"]],
  ["time_s", ["region", "Time", "s"]],
  ["distance_cm", ["region", "Distance", "cm"]],
  ["entries", ["region", "Entries"]],
  ["first_entry_s", ["region", "First entry", "s"]],
  ["first_exposure_step", ["source", "First exposed step"]],
  ["steps_exposed", ["source", "Steps exposed"]],
  ["mean_exposure", ["source", "Mean exposure"]],
  ["max_exposure", ["source", "Peak exposure"]],
  ["exposure_auc", ["source", "Total exposure", "s"]],
  ["dominant_steps", ["source", "Steps dominant"]],
  ["affected_steps", ["response", "Steps affected"]],
  ["mean_magnitude", ["response", "Mean magnitude"]],
  ["max_magnitude", ["response", "Peak magnitude"]],
  ["cumulative_magnitude", ["response", "Summed magnitude"]],
  ["firings", ["trigger", "Firings"]],
  ["first_firing_s", ["trigger", "First firing", "s"]],
]);

/** The label of a region, source or trigger, or its id if this document has no such thing. */
export function ownerName(document: Document, kind: OwnerKind, id: string): string {
  const owner = find(document, kind, id);
  if (owner) return nameOf(owner);
  return kind === "region" && id === "unassigned" ? "Outside every region" : id;
}

/** For a column such as `readout.centre_s.from_60s`: the read-out, and the start of its bin. */
export function readoutColumn(name: string) {
  const [, whole, id, from] = /^(readout\.([^.]+))(?:\.from_(.+)s)?$/.exec(name) ?? [];
  return whole && id ? { whole, id, from } : undefined;
}

export const readoutName = (readout: Pick<Api["RunReadout"], "id" | "label" | "unit">) => ({
  label: nameOf(readout),
  unit: readout.unit,
});

/** A column of a batch's table, such as `nest.time_s`, in words. The server words the read-outs. */
export function describeMeasure(
  document: Document,
  name: string,
  readouts: Api["BatchReadout"][] = [],
): Measure {
  const readout = readoutColumn(name);
  if (readout) {
    const { id } = readout;
    const known = readouts.find((one) => one.id === id) ?? { id, label: "", unit: "" };
    return { kind: "readout", id, group: "Read-outs", ...readoutName(known) };
  }
  if (name === ASSUMED_EFFECT)
    return { kind: "mark", id: "", group: "Marks", label: inWords(name), unit: "" };
  const dot = name.lastIndexOf(".");
  const part = dot < 0 ? undefined : PARTS.get(name.slice(dot + 1));
  if (!part) {
    const [label, unit = ""] = TOTALS.get(name) ?? [inWords(name)];
    return { kind: "total", id: "", group: "Totals", label, unit };
  }
  const [kind, label, unit = ""] = part;
  if (kind === "response") return { kind, id: "", group: "Response", label, unit };
  const id = name.slice(0, dot);
  return { kind, id, group: `${inWords(kind)}: ${ownerName(document, kind, id)}`, label, unit };
}

/** "Distance (cm)". */
export const labelWithUnit = ({ label, unit }: Pick<Measure, "label" | "unit">): string =>
  unit ? `${label} (${unit})` : label;

const small = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 3 });
const tiny = new Intl.NumberFormat("en-GB", {
  maximumSignificantDigits: 3,
  notation: "scientific",
});

/**
 * A value without its unit. Null or NaN is what never happened, or has no value; undefined is a
 * measure that the run lacks. Only 0 reads 0.
 */
export function formatValue(value: number | null | undefined, isAMoment = false): string {
  if (value === undefined) return "–";
  if (value === null || Number.isNaN(value)) return isAMoment ? "Never" : "–";
  if (value === 0) return "0";
  if (Math.abs(value) >= 1) return formatNumber(value);
  return Math.abs(value) < 1e-4 ? tiny.format(value).toLowerCase() : small.format(value);
}

export const formatMeasure = (name: string, value: number | null | undefined): string =>
  formatValue(value, /\.first_(entry_s|exposure_step|firing_s)$/.test(name));

export function formatChange(from?: number | null, to?: number | null): string {
  if (from == null || to == null) return "–";
  return `${to > from ? "+" : ""}${formatValue(to - from)}`;
}
