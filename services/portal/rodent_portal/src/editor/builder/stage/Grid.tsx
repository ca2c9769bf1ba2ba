import type { Api } from "@/api/types";
import { useSight, useView } from "@/plan/view";
import { useGrid } from "../store";
import classes from "./Stage.module.css";

const CLOSEST_PIXELS = 7;
const MAJOR = 5;

/** Only the lines in sight are drawn, and fewer of them where they would crowd. */
export function Grid({ arena }: { arena: Api["Arena"] }) {
  const { pixel } = useView();
  const { low, high } = useSight();
  let step = useGrid((now) => now.grid);
  while (step < CLOSEST_PIXELS * pixel) step *= MAJOR;
  const [left, right] = [Math.max(low[0], 0), Math.min(high[0], arena.width)];
  const [top, bottom] = [Math.max(low[1], 0), Math.min(high[1], arena.depth)];

  function lines(apart: number) {
    const between = (from: number, to: number) => {
      const first = Math.ceil(from / apart);
      const length = Math.max(Math.floor(to / apart) - first + 1, 0);
      return Array.from({ length }, (_, index) => (first + index) * apart);
    };
    if (left > right || top > bottom) return "";
    return [
      ...between(left, right).map((x) => `M${x} ${top}V${bottom}`),
      ...between(top, bottom).map((z) => `M${left} ${z}H${right}`),
    ].join("");
  }

  return (
    <g className={classes.grid} strokeWidth={pixel}>
      <path d={lines(step)} />
      <path d={lines(step * MAJOR)} />
    </g>
  );
}
