/** Round numbers between two ends, about six of them. */
export function ticksBetween(low: number, high: number): number[] {
  const rough = (high - low) / 7;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => power * factor >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  const ticks = Array.from({ length }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  );
  return [...new Set(ticks)];
}
