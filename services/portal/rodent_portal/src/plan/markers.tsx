import { Lightbulb, Volume2, Wind } from "lucide-react";
import { memo } from "react";
import type { Api, Source } from "@/api/types";
import classes from "./Plan.module.css";
import { tagged } from "./tags";
import { useView } from "./view";

export const SOURCE_ICONS = { light: Lightbulb, sound: Volume2, odour: Wind };

export const Sources = memo(function Sources({ sources }: { sources: Source[] }) {
  const { pixel } = useView();
  return sources.map(({ id, type, position, enabled }) => {
    const Icon = SOURCE_ICONS[type];
    return (
      <g
        key={id}
        {...tagged("source", id)}
        className={enabled ? undefined : classes.off}
        transform={`translate(${position}) scale(${pixel})`}
      >
        <circle className={classes.marker} r={11} fill={`var(--${type})`} />
        <g transform="scale(0.85) translate(-8 -8)">
          <Icon size={16} color="#fff" strokeWidth={2.4} />
        </g>
      </g>
    );
  });
});

/** Its body is as wide as the circle that the engine keeps clear, unless that is too small to see. */
export function Rat({ rat }: { rat: Pick<Api["Rat"], "start" | "heading" | "radius"> }) {
  const size = Math.max(rat.radius, 7 * useView().pixel);
  return (
    <g
      {...tagged("rat", "rat")}
      className={classes.rat}
      transform={`translate(${rat.start}) rotate(${rat.heading}) scale(${size})`}
    >
      <path className={classes.tail} d="M-1.2 0C-1.9 0-2 .6-2.6.55S-3.1 0-3.4-.1" />
      <path d="M2 0C1.6.3 1.1.55.6.62.2.95-1.35 1.2-1.35 0S.2-.95.6-.62C1.1-.55 1.6-.3 2 0Z" />
      {[-1, 1].map((side) => (
        <g key={side}>
          <circle className={classes.ear} cx={0.75} cy={0.6 * side} r={0.3} />
          <circle cx={1.35} cy={0.2 * side} r={0.08} fill="var(--floor)" />
        </g>
      ))}
    </g>
  );
}
