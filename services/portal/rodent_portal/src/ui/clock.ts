import { formatNumber } from "@/ui/format";

/** `90` becomes `1 min 30 s`. */
export function formatSeconds(seconds: number): string {
  const milliseconds = Math.round(seconds * 1000);
  const parts = [
    [Math.floor(milliseconds / 3_600_000), "h"],
    [Math.floor(milliseconds / 60_000) % 60, "min"],
    [(milliseconds % 60_000) / 1000, "s"],
  ] as const;
  const said = parts.filter(([count]) => count > 0);
  return said.map(([count, unit]) => `${formatNumber(count, 3)} ${unit}`).join(" ") || "0 s";
}
