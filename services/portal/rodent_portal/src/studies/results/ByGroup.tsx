import { Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import type { Api } from "@/api/types";
import { ticksBetween } from "@/batches/results/axis";
import { formatValue, labelWithUnit } from "@/measures/names";
import { estimate } from "../words";
import classes from "./Charts.module.css";
import { Chart, type Look, type ReadoutProps, useLooks } from "./chart";

type Interval = Api["Interval"] | null;
type Scale = (value: number) => string;

const ROW_PIXELS = 56;
const HOLLOW = "var(--mantine-color-body)";
const GOLDEN = 0.618034;

const ends = (interval: Interval) => (interval ? [interval.low, interval.high] : []);
const inWords = (interval: Interval) => estimate(interval).join(", ");

interface RowsProps {
  title: string;
  /** All that the axis must reach. */
  values: number[];
  looks: Look[];
  rows: { about: string; draw: (x: Scale) => ReactNode }[];
}

/** A row for each group, over one axis. */
function Rows({ title, values, looks, rows }: RowsProps) {
  const [least, most] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const margin = (most - least) / 20 || 1;
  const [low, high] = [least - margin, most + margin];
  const x: Scale = (value) => `${(100 * (value - low)) / (high - low)}%`;
  const ticks = ticksBetween(low, high);
  return (
    <div className={classes.rows}>
      {looks.map(({ name, colour }, index) => (
        <Fragment key={name}>
          <Text size="sm">{name}</Text>
          <svg
            role="img"
            aria-label={`${name}: ${rows[index]?.about}`}
            width="100%"
            height={ROW_PIXELS}
          >
            {ticks.map((tick) => (
              <line key={tick} className={classes.rule} x1={x(tick)} x2={x(tick)} y2="100%" />
            ))}
            <g fill={colour} stroke={colour}>
              {rows[index]?.draw(x)}
            </g>
          </svg>
        </Fragment>
      ))}
      <span />
      <svg width="100%" height={40} aria-hidden>
        {ticks.map((tick) => (
          <text key={tick} x={x(tick)} y={15} textAnchor="middle">
            {formatValue(tick)}
          </text>
        ))}
        <text x="50%" y={34} textAnchor="middle">
          {title}
        </text>
      </svg>
    </div>
  );
}

function Range({ of, x, y, hollow }: { of: Interval; x: Scale; y: number; hollow?: boolean }) {
  return (
    of && (
      <g>
        <title>{inWords(of)}</title>
        <line x1={x(of.low)} x2={x(of.high)} y1={y} y2={y} strokeWidth={2} />
        <circle
          cx={x(of.value)}
          cy={y}
          r={4}
          strokeWidth={1.5}
          fill={hollow ? HOLLOW : undefined}
        />
      </g>
    )
  );
}

const INK = { fill: "currentColor", stroke: "currentColor" };

const rangeKey = (hollow?: boolean) => (
  <g {...INK}>
    <Range of={{ low: 0, value: 12, high: 24 }} x={String} y={6} hollow={hollow} />
  </g>
);

function Animal({ x, y, censored }: { x: string; y: number; censored?: boolean }) {
  if (!censored) return <circle cx={x} cy={y} r={3.5} stroke="none" opacity={0.7} />;
  return (
    <svg x={x} y={y} aria-hidden data-censored>
      <path d="M-3 -4L5 0L-3 4Z" fill={HOLLOW} />
    </svg>
  );
}

export function Animals({ record, readout }: ReadoutProps) {
  const { groups } = readout;
  const animalKey = (censored?: boolean) => (
    <g {...INK}>
      <Animal x="12" y={6} censored={censored} />
    </g>
  );
  const keys: [string, ReactNode][] = [
    ["An animal", animalKey()],
    ["Mean and 95% interval", rangeKey()],
  ];
  if (groups.some(({ cohort }) => cohort.censored > 0))
    keys.push(["Censored: it never happened", animalKey(true)]);
  return (
    <Chart title="One simulated cohort" keys={keys}>
      <Rows
        title={labelWithUnit(readout)}
        looks={useLooks(record)}
        values={groups.flatMap(({ values, cohort }) => [
          ...values.filter((value) => value !== null),
          ...ends(cohort.mean),
        ])}
        rows={groups.map(({ values, censored, cohort }) => ({
          about: `mean ${inWords(cohort.mean)}`,
          draw: (x) => (
            <>
              {values
                .flatMap((value, animal) => (value === null ? [] : { value, animal }))
                .sort((a, b) => a.value - b.value)
                // Steps of the golden ratio, in order of value, keep near neighbours apart.
                .map(({ value, animal }, rank) => (
                  <Animal
                    key={animal}
                    x={x(value)}
                    y={10 + 22 * ((rank * GOLDEN) % 1)}
                    censored={censored[animal]}
                  />
                ))}
              <g {...INK}>
                <Range of={cohort.mean} x={x} y={43} />
              </g>
            </>
          ),
        }))}
      />
    </Chart>
  );
}

export function Differences({ record, readout }: ReadoutProps) {
  const pairs = readout.comparisons.map(
    ({ cohort, pool }) => [cohort.difference, pool.difference] as const,
  );
  return (
    <Chart
      title="Difference from the control"
      keys={[
        ["The cohort’s, with its 95% interval", rangeKey(true)],
        ["The pool’s", rangeKey()],
      ]}
    >
      <Rows
        title={labelWithUnit(readout)}
        looks={useLooks(record).slice(1)}
        values={[0, ...pairs.flat().flatMap(ends)]}
        rows={pairs.map(([cohort, pool]) => ({
          about: `in the cohort ${inWords(cohort)}; in the pool ${inWords(pool)}`,
          draw: (x) => (
            <>
              <line x1={x(0)} x2={x(0)} y2="100%" stroke="currentColor" />
              <Range of={cohort} x={x} y={20} hollow />
              <Range of={pool} x={x} y={36} />
            </>
          ),
        }))}
      />
    </Chart>
  );
}
