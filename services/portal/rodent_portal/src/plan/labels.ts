import type { Api, Point } from "@/api/types";
import { nameOf } from "@/document/things";
import { formatNumber } from "@/ui/format";
import { areaOf, boundsOf, encloses, minus, plus, regionCorners, times } from "./shapes";

const LETTER_PIXELS = 6.2;
const LINE_PIXELS = 16;
/** Where a label is tried, as shares of the room that it has across and down its region. */
const PLACES = [0.5, 0.25, 0.75, 0, 1]
  .flatMap((down) => [0.5, 0.25, 0.75, 0, 1].map((across): Point => [across, down]))
  .sort((a, b) => Math.hypot(a[0] - 0.5, a[1] - 0.5) - Math.hypot(b[0] - 0.5, b[1] - 0.5));

type Box = { low: Point; high: Point };

export interface Label {
  id: string;
  text: string;
  at: Point;
  upright: boolean;
}

const overlap = (a: Box, b: Box) =>
  a.low[0] < b.high[0] && b.low[0] < a.high[0] && a.low[1] < b.high[1] && b.low[1] < a.high[1];

function padded(points: Point[], by: number): Box {
  const { low, high } = boundsOf(points);
  return { low: minus(low, [by, by]), high: plus(high, [by, by]) };
}

/**
 * Each name goes inside its region, and never over another or a marker. Where it can, it keeps
 * clear of walls, arrows and smaller regions too. One that fits nowhere waits for a closer zoom.
 */
export function placeLabels(arena: Api["Arena"], markers: Point[], pixel: number): Label[] {
  const clutter = [
    ...arena.walls.map(({ start, end, thickness }) => padded([start, end], thickness / 2)),
    ...arena.bridges.flatMap(({ ramps }) =>
      ramps.map((ramp) => padded([ramp.low_end, ramp.high_end], 3 * pixel)),
    ),
    ...markers.map((marker) => padded([marker], 18 * pixel)),
  ];
  const taken = markers.map((marker) => padded([marker], 11 * pixel));
  const shapes = arena.regions.map((region) => ({ region, corners: regionCorners(region) }));
  shapes.sort((a, b) => areaOf(a.corners) - areaOf(b.corners));

  return shapes.flatMap(({ region, corners }) => {
    const bounds = boundsOf(corners);
    const name = nameOf(region);
    const texts = region.elevation
      ? [`${name} +${formatNumber(region.elevation)} cm`, name]
      : [name];
    const options = texts.flatMap((text) =>
      [true, false].flatMap((upright) => {
        const long = LETTER_PIXELS * text.length + 6;
        const size = times(upright ? [long, LINE_PIXELS] : [LINE_PIXELS, long], pixel);
        const room = minus(minus(bounds.high, bounds.low), plus(size, [4 * pixel, 4 * pixel]));
        if (room[0] < 0 || room[1] < 0) return [];
        return PLACES.map(([across, down]) => {
          const low = plus(bounds.low, [2 * pixel + across * room[0], 2 * pixel + down * room[1]]);
          return { text, upright, low, high: plus(low, size) };
        });
      }),
    );
    const fits = ({ low, high }: Box) =>
      !taken.some((other) => overlap({ low, high }, other)) &&
      [low, high, [low[0], high[1]], [high[0], low[1]]].every((at) =>
        encloses(corners, at as Point),
      );
    const inside = options.length > 0 ? clutter.filter((box) => overlap(box, bounds)) : [];
    const best =
      options.find((box) => !inside.some((other) => overlap(box, other)) && fits(box)) ??
      options.find(fits);
    clutter.push(bounds);
    if (!best) return [];
    taken.push(best);
    return [
      {
        id: region.id,
        text: best.text,
        upright: best.upright,
        at: times(plus(best.low, best.high), 0.5),
      },
    ];
  });
}
