import { formatNumber, inWords } from "@/ui/format";

/** `bout_s` becomes `Bout`. */
export const parameterName = (name: string): string => inWords(name.replace(/_s$/, ""));

export const spreadsInWords = (spreads: Record<string, number>): string =>
  Object.entries(spreads)
    .filter(([, spread]) => spread > 0)
    .map(([name, spread]) => `${parameterName(name).toLowerCase()} ${formatNumber(spread, 3)}`)
    .join(", ");
