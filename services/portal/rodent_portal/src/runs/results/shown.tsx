import type { ReactNode } from "react";
import type { Api } from "@/api/types";
import { describeMeasure, type OwnerKind, ownerName } from "@/measures/names";
import type { Recording } from "../recording";
import classes from "./Results.module.css";

/** A run in a report. Where there are two, each has a letter. */
export interface Shown {
  run: Api["Run"];
  recording: Recording;
  letter?: "A" | "B";
}

/** The first two colours of a line chart. */
export const colourOf = ({ letter }: Pick<Shown, "letter">): string =>
  letter === "B" ? "light-dark(#c2570c, #f5a25d)" : "light-dark(#0f766e, #48c2b1)";

export function Letter({ letter }: Pick<Shown, "letter">): ReactNode {
  if (!letter) return null;
  return (
    <span className={classes.mark} style={{ background: colourOf({ letter }) }}>
      {letter}
    </span>
  );
}

/** The regions, sources or triggers that any of the runs measured, each once. */
export function ownersIn(runs: Shown[], kind: OwnerKind) {
  const names = new Map<string, string>();
  for (const { document, measures } of runs.map(({ recording }) => recording)) {
    for (const name of Object.keys(measures)) {
      const { kind: found, id } = describeMeasure(document, name);
      if (found === kind && !names.has(id)) names.set(id, ownerName(document, kind, id));
    }
  }
  return [...names].map(([id, name]) => ({ id, name }));
}

export const PAIR_TITLES = (["A", "B"] as const).map((letter) => (
  <Letter key={letter} letter={letter} />
));
