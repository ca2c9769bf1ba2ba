import { LogIn, Zap } from "lucide-react";
import { memo } from "react";
import type { Api, Document, Point } from "@/api/types";
import { arenaId } from "@/document/arenas";
import { passagesOf, placeOf } from "@/document/triggers";
import classes from "./Plan.module.css";
import { boundsOf, distance, plus, pointAlong, regionCorners } from "./shapes";
import { tagged } from "./tags";
import { useView } from "./view";

export const BADGE_PIXELS = 9;

/** Each trigger's outline, and its badge: inside the top left, beside any that is there already. */
export function triggerBadges(document: Document, pixel: number) {
  const taken: Point[] = [];
  const across = 2 * BADGE_PIXELS * pixel;
  return (document.triggers ?? []).flatMap((trigger) => {
    const place = placeOf(document, trigger);
    if (!place) return [];
    const corners = regionCorners(place);
    const { centre } = boundsOf(corners);
    const start = corners.reduce((a, b) => (b[0] + b[1] < a[0] + a[1] ? b : a));
    let at = pointAlong({ start, end: centre }, Math.min(across / distance(start, centre), 1));
    while (taken.some((other) => distance(other, at) < across)) at = plus(at, [1.1 * across, 0]);
    taken.push(at);
    return [{ trigger, corners, at }];
  });
}

/** A dashed outline and a badge for each. A passage has its own colour, and says where it leads. */
export function Triggers({ document, labels }: { document: Document; labels: boolean }) {
  const { pixel } = useView();
  return triggerBadges(document, pixel).map(({ trigger, corners, at }) => {
    const [passage] = passagesOf(trigger);
    const Icon = passage ? LogIn : Zap;
    const staysHere = !passage?.arena || passage.arena === arenaId(document.arena);
    const side = at[0] > document.arena.width / 2 ? -1 : 1;
    return (
      <g
        key={trigger.id}
        {...tagged("trigger", trigger.id)}
        className={trigger.enabled ? undefined : classes.off}
        color={passage ? "var(--passage)" : "var(--trigger)"}
      >
        <polygon
          className={classes.zone}
          data-region={trigger.region ?? undefined}
          points={corners.join(" ")}
        />
        <g transform={`translate(${at}) scale(${pixel})`}>
          <circle className={classes.marker} r={BADGE_PIXELS} fill="currentColor" />
          <Icon x={-5.5} y={-5.5} size={11} color="var(--floor)" strokeWidth={2.8} />
          {passage && labels && (
            <text
              className={classes.destination}
              x={side * (BADGE_PIXELS + 4)}
              textAnchor={side < 0 ? "end" : "start"}
            >
              to {staysHere ? passage.entry_point : passage.arena}
            </text>
          )}
        </g>
      </g>
    );
  });
}

/** A ring, with an arrow if it turns the rat to a heading. */
export const EntryPoints = memo(function EntryPoints({
  entries,
}: {
  entries?: Api["EntryPoint"][];
}) {
  const { pixel } = useView();
  return entries?.map(({ id, position, heading }) => (
    <g
      key={id}
      {...tagged("entry", id)}
      className={classes.entry}
      transform={`translate(${position}) scale(${pixel}) rotate(${heading ?? 0})`}
    >
      {heading !== null && <path d="M7 0H18m-4-4l4 4-4 4" fill="none" />}
      <circle r={7} />
      <circle r={1.5} />
    </g>
  ));
});
