import "uplot/dist/uPlot.min.css";
import { useEffect, useRef } from "react";
import uPlot from "uplot";
import classes from "./LineChart.module.css";
import { DASHES, usePalette } from "./palette";

export interface Line {
  label: string;
  /** Ascending. Lines that share one array are drawn without being aligned first. */
  x: number[] | uPlot.TypedArray;
  /** Null leaves a gap. */
  y: (number | null)[] | uPlot.TypedArray;
  /** Its place in the palette, to keep its look as others come and go. By default its index. */
  look?: number;
}

interface LineChartProps {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  xTitle: string;
  yTitle: string;
  /** The chart is drawn anew when this array changes, so memoise it. */
  lines: Line[];
  height?: number;
  /** For amounts in bins: marks each value, and begins the axis at 0. */
  counts?: boolean;
}

const precise = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 6 });

/** Dragging zooms, a double click zooms out, and the legend reads out the values at the pointer. */
export function LineChart({ label, xTitle, yTitle, lines, height = 300, counts }: LineChartProps) {
  const box = useRef<HTMLDivElement>(null);
  const palette = usePalette();
  useEffect(() => {
    const element = box.current as HTMLDivElement;
    const value = (_: uPlot, at: number | null) => (at == null ? "–" : precise.format(at));
    const series = lines.map(({ label, look, x }, index): uPlot.Series => {
      const place = look ?? index;
      return {
        label,
        value,
        width: x.length > 2000 ? 1 : 2, // wide strokes are slow on dense lines
        stroke: palette[place % palette.length],
        dash: DASHES[Math.floor(place / palette.length) % DASHES.length],
        points: { show: x.length === 1 || counts },
      };
    });
    const options: uPlot.Options = {
      width: element.clientWidth,
      height,
      scales: {
        x: { time: false },
        y: counts ? { range: (_, __, most) => [0, 1.1 * most || 1] } : {},
      },
      series: [{ label: xTitle, value }, ...series],
      axes: [
        { ...axis(element, xTitle), size: 32, space: 80 },
        { ...axis(element, yTitle), size: (_, ticks) => 20 + 7.5 * longest(ticks ?? []) },
      ],
      padding: [10, 24, 0, 0],
    };
    const plot = new uPlot(options, aligned(lines), element);
    const sizes = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height }));
    sizes.observe(element);
    return () => {
      sizes.disconnect();
      plot.destroy();
    };
  }, [lines, xTitle, yTitle, height, counts, palette]);
  return (
    <figure aria-label={label} className={classes.chart}>
      <div ref={box} className={classes.plot} />
    </figure>
  );
}

const longest = (ticks: string[]) => Math.max(1, ...ticks.map((tick) => tick.length));

function aligned(lines: Line[]): uPlot.AlignedData {
  const shared = lines[0]?.x ?? [];
  if (lines.every(({ x }) => x === shared)) return [shared, ...lines.map(({ y }) => y)];
  return uPlot.join(lines.map(({ x, y }) => [x, y]));
}

/** A canvas knows no CSS variables, so they are read at each drawing. */
function axis(element: HTMLElement, label: string): uPlot.Axis {
  const style = getComputedStyle(element);
  const rule = { stroke: () => style.getPropertyValue("--border"), width: 1 };
  return {
    label,
    labelSize: 22,
    labelFont: `500 12px ${style.fontFamily}`,
    font: `12px ${style.fontFamily}`,
    stroke: () => style.getPropertyValue("--mantine-color-dimmed"),
    values: (_, ticks) => ticks.map(precise.format),
    grid: rule,
    ticks: { ...rule, size: 5 },
  };
}
