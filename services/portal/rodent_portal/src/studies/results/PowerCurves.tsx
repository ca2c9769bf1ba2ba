import { useElementSize } from "@mantine/hooks";
import { formatValue } from "@/measures/names";
import { formatPercent } from "@/ui/format";
import { animalsNeeded, chance } from "../words";
import classes from "./Charts.module.css";
import { Chart, type ReadoutProps, useLooks } from "./chart";

const [LEFT, RIGHT, TOP, BOTTOM, HEIGHT] = [44, 16, 8, 236, 280];
const SHARES = [0, 0.25, 0.5, 0.75, 1];
const LABEL_PIXELS = 30;
const TARGET = { stroke: "currentColor", strokeDasharray: "6 4" };
const CHANCE = { stroke: "var(--mantine-color-dimmed)", strokeDasharray: "2 3", strokeWidth: 1.5 };

export function PowerCurves({ record, readout }: ReadoutProps) {
  const { ref, width } = useElementSize();
  const looks = useLooks(record).slice(1);
  const { sizes, plan, test_alpha } = record;
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  const x = (size: number) =>
    LEFT +
    (width - LEFT - RIGHT) * (most > least ? Math.log(size / least) / Math.log(most / least) : 0.5);
  const y = (share: number) => BOTTOM - (BOTTOM - TOP) * share;
  const points = (shares: number[]) => sizes.map((size, at) => `${x(size)},${y(shares[at] ?? 0)}`);
  const labelled = sizes.reduce<number[]>(
    (kept, size) => (x(size) - x(kept.at(-1) ?? least) < LABEL_PIXELS ? kept : kept.concat(size)),
    [least],
  );
  const target = `${formatPercent(plan.power.target, 1)} power`;
  const needed = readout.comparisons.map(
    ({ group, needed }) => `${group}: ${animalsNeeded(needed, sizes)[0]}`,
  );
  const key = (line: object) => <path d="M0 6H24" {...line} />;
  return (
    <Chart
      title={`Chance to detect, by ${readout.test} at alpha ${formatValue(test_alpha)}`}
      keys={[
        ...looks.map(({ name, colour, dash }): [string, React.ReactNode] => [
          name,
          key({ stroke: colour, strokeDasharray: dash, strokeWidth: 2 }),
        ]),
        [target, key(TARGET)],
        ["Control against control", key(CHANCE)],
      ]}
    >
      <div ref={ref} style={{ height: HEIGHT }}>
        {width > 0 && (
          <svg
            role="img"
            aria-label={`Animals a group for ${target}. ${needed.join("; ")}.`}
            width="100%"
            height={HEIGHT}
          >
            {SHARES.map((share) => (
              <g key={share}>
                <path className={classes.rule} d={`M${LEFT} ${y(share)}H${width - RIGHT}`} />
                <text x={LEFT - 8} y={y(share) + 4} textAnchor="end">
                  {formatPercent(share)}
                </text>
              </g>
            ))}
            {labelled.map((size) => (
              <g key={size}>
                <path className={classes.rule} d={`M${x(size)} ${TOP}V${BOTTOM + 4}`} />
                <text x={x(size)} y={BOTTOM + 18} textAnchor="middle">
                  {size}
                </text>
              </g>
            ))}
            <text x={(LEFT + width - RIGHT) / 2} y={HEIGHT - 6} textAnchor="middle">
              Animals a group, on a logarithmic scale. Bands are 95% Monte Carlo limits.
            </text>
            <path d={`M${LEFT} ${y(plan.power.target)}H${width - RIGHT}`} {...TARGET} />
            <polyline
              points={points(readout.false_positive_rate).join(" ")}
              fill="none"
              {...CHANCE}
            />
            {readout.comparisons.map(({ group, power }, index) => {
              const along = (part: "value" | "low" | "high") =>
                points(power.map((one) => one[part]));
              return (
                <g key={group} fill={looks[index]?.colour}>
                  <polygon
                    points={[...along("low"), ...along("high").reverse()].join(" ")}
                    opacity={0.18}
                  />
                  <polyline
                    points={along("value").join(" ")}
                    fill="none"
                    stroke={looks[index]?.colour}
                    strokeDasharray={looks[index]?.dash}
                    strokeWidth={2}
                  />
                  {sizes.map((size, at) => (
                    <circle key={size} cx={x(size)} cy={y(power[at]?.value ?? 0)} r={3.5}>
                      <title>{`${group}, ${size} animals: ${chance(power[at] ?? null).join(", ")}`}</title>
                    </circle>
                  ))}
                </g>
              );
            })}
          </svg>
        )}
      </div>
    </Chart>
  );
}
