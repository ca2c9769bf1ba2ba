import { produce } from "immer";
import type { Api, Document } from "@/api/types";
import { setAt } from "@/document/paths";
import { formatNumber } from "@/ui/format";
import { parameterName } from "./parameters";

export type Overrides = Record<string, unknown>;

export const assumedEffect = ({ treatment }: Document) =>
  (treatment.condition === "medicine" && treatment.effect) || undefined;

/** Whether an override sets the condition or the effect. */
export const isOfTreatment = (name: string) => /^treatment\.(condition|effect)(\.|$)/.test(name);

/** The document with those overrides made. */
export const withTreatment = (document: Document, overrides: Overrides): Document =>
  produce(document, (treated) => {
    for (const [name, value] of Object.entries(overrides))
      if (isOfTreatment(name)) setAt(treated, name.split("."), structuredClone(value));
  });

/** An override may leave out all but the factors. */
export function effectInWords(effect: Partial<Api["Effect"]>): string {
  const { factors = {}, onset_s, half_life_s, head_start_s } = effect;
  const seconds = (value: number) => `${formatNumber(value, 6)} s`;
  return [
    ...Object.entries(factors).map(
      ([name, factor]) => `${parameterName(name).toLowerCase()} × ${formatNumber(factor, 6)}`,
    ),
    onset_s ? `reached over ${seconds(onset_s)}` : "at once",
    half_life_s ? `with a half-life of ${seconds(half_life_s)}` : "lasting",
    ...(head_start_s ? [`from a dose ${seconds(head_start_s)} earlier`] : []),
  ].join(", ");
}
