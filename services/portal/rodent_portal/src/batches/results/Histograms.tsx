import { Text } from "@mantine/core";
import type { Api } from "@/api/types";
import { formatMeasure } from "@/measures/names";
import { counted, formatNumber } from "@/ui/format";
import { ticksBetween } from "./axis";
import classes from "./Histograms.module.css";
import { variantName } from "./Statistics";

/** The room above the bars, and below them for the box. */
const ABOVE = 10;
const BELOW = 22;

interface HistogramsProps {
  edges: number[];
  spreads: Api["Spread"][];
  measure: string;
  title: string;
}

export function Histograms({ edges, spreads, measure, title }: HistogramsProps) {
  const [low, high] = [edges[0], edges.at(-1)];
  if (low === undefined || high === undefined)
    return (
      <Text ta="center" c="dimmed" py="xl">
        This never happened, in any run.
      </Text>
    );
  const span = (width: number) => `${(100 * width) / (high - low)}%`;
  const x = (value: number) => span(value - low);
  const format = (value: number) => formatMeasure(measure, value);
  const middle = (low + high) / 2;
  // One bin that is one wide holds a single value.
  const ticks = edges.length === 2 ? [middle] : ticksBetween(low, high);
  const tall = Math.max(30, Math.min(170, 220 / spreads.length));
  const base = ABOVE + tall;

  function bars({ counts }: Api["Spread"]) {
    const peak = Math.max(...counts);
    return counts.map((count, bin) => {
      const [from, to] = edges.slice(bin, bin + 2) as [number, number];
      const height = Math.max(2, (tall * count) / peak);
      return (
        count > 0 && (
          <rect
            key={from}
            className={classes.bar}
            x={x(from)}
            width={span(to - from)}
            y={base - height}
            height={height}
          >
            <title>{`${format(from)} to ${format(to)}: ${counted(count, "run")}`}</title>
          </rect>
        )
      );
    });
  }

  function box({ minimum, lower_quartile, median, upper_quartile, maximum }: Api["Quantiles"]) {
    return (
      <g className={classes.box} transform={`translate(0 ${base + BELOW / 2})`}>
        <line x1={x(minimum)} x2={x(maximum)} />
        <rect
          x={x(lower_quartile)}
          width={span(upper_quartile - lower_quartile)}
          y={-4}
          height={8}
        />
        <line x1={x(median)} x2={x(median)} y1={-7} y2={7} strokeWidth={3} />
      </g>
    );
  }

  function inBrief({ quantiles: q, measured }: Api["Spread"]): string {
    if (!q) return measured ? "It never happened" : "This variant has no such measure";
    return `Median ${format(q.median)}, quartiles ${format(q.lower_quartile)} and ${format(q.upper_quartile)}`;
  }

  return (
    <figure className={classes.chart} aria-label={`${title}, by variant`}>
      <div>
        {spreads.map((spread) => (
          <div key={spread.variant} className={classes.row}>
            <div>
              <Text size="sm" fw={500} lineClamp={2}>
                {variantName(spread)}
              </Text>
              <Text size="xs" c="dimmed">
                n = {formatNumber(spread.n)}
                {spread.never > 0 && `, never in ${formatNumber(spread.never)}`}
              </Text>
            </div>
            <svg
              role="img"
              aria-label={`${variantName(spread)}: ${inBrief(spread)}`}
              height={base + BELOW}
            >
              {ticks.map((tick) => (
                <line key={tick} className={classes.rule} x1={x(tick)} x2={x(tick)} y2="100%" />
              ))}
              <line className={classes.rule} x2="100%" y1={base} y2={base} />
              {bars(spread)}
              {spread.quantiles ? (
                box(spread.quantiles)
              ) : (
                <text x="50%" y="50%" textAnchor="middle">
                  {inBrief(spread)}
                </text>
              )}
            </svg>
          </div>
        ))}
        <div className={`${classes.row} ${classes.axis}`}>
          <span />
          <svg height={42} aria-hidden="true">
            <line className={classes.rule} x2="100%" />
            {ticks.map((tick) => (
              <text key={tick} x={x(tick)} y={16} textAnchor="middle">
                {formatNumber(tick, 12)}
              </text>
            ))}
            <text x="50%" y={36} textAnchor="middle" fontWeight={500}>
              {title}
            </text>
          </svg>
        </div>
      </div>
      <Text component="figcaption" size="xs" c="dimmed" mt="xs">
        Bars count simulated runs, each variant scaled to its own tallest. Below them, the box spans
        the quartiles, the mark is the median, and the line is the whole range.
      </Text>
    </figure>
  );
}
