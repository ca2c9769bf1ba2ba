import type { Api } from "@/api/types";
import { formatPercent } from "@/ui/format";

/** A figure, and its limits if it has any. They are rounded as in the study's report. */
export type Figure = [value: string, limits?: string];

const NONE: Figure = ["–"];

export const CORRECTIONS: Record<Api["PowerSettings"]["correction"], string> = {
  none: "Nothing",
  groups: "The groups",
  groups_and_readouts: "Groups and read-outs",
};

export const starred = ({ name, assumed_effect }: Api["GroupResult"]): string =>
  assumed_effect ? `${name}\u00a0*` : name;

/** To as many places as the limits' distance deserves. */
export function estimate(interval: Api["Interval"] | null): Figure {
  if (!interval) return NONE;
  const width = interval.high - interval.low;
  const places = width > 0 ? Math.min(Math.max(1 - Math.floor(Math.log10(width)), 0), 6) : 2;
  const { format } = new Intl.NumberFormat("en-GB", {
    minimumFractionDigits: places,
    maximumFractionDigits: places,
    signDisplay: "negative",
  });
  return [format(interval.value), `${format(interval.low)} to ${format(interval.high)}`];
}

export function chance(power: Api["Interval"] | null): Figure {
  if (!power) return NONE;
  return [
    power.value > 0.99 ? "Over 99%" : formatPercent(power.value),
    `${Math.floor(100 * power.low)} to ${Math.ceil(100 * power.high)}`,
  ];
}

export function animalsNeeded({ animals, low, high }: Api["Needed"], sizes: number[]): Figure {
  const [smallest = 0, largest] = [sizes[0], sizes.at(-1)];
  if (low === null) return [`Over ${largest}`];
  if (high === smallest) return [smallest > 2 ? `${smallest} or fewer` : String(smallest)];
  const limits = low === high ? undefined : `${low} to ${high ?? `over ${largest}`}`;
  return [animals === null ? `Over ${largest}` : String(animals), limits];
}
