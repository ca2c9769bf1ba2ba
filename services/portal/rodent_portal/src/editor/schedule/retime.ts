import type { Need } from "@/api/access";
import type { Document } from "@/api/types";
import { arenaId, everyArena, pathOfArena } from "@/document/arenas";
import { type Path, setAt, valueAt } from "@/document/paths";

/** Where a document names a step, and the scope that each place takes. Step 0 never moves. */
export function timedParts(document: Document): { path: Path; need: Need }[] {
  const stepsOf = (path: Path, events: unknown[], need: Need) =>
    events.map((_, index) => ({ path: [...path, "events", index, "step"], need }));
  return [
    { path: ["simulation", "steps"], need: "simulation" as Need },
    { path: ["treatment", "administration_step"], need: "treatment" as Need },
    ...everyArena(document).flatMap((arena) =>
      arena.doors.flatMap(({ events }, at) =>
        stepsOf([...pathOfArena(document, arenaId(arena)), "doors", at], events, "arena"),
      ),
    ),
    ...document.stimuli.flatMap(({ events, type }, at) => stepsOf(["stimuli", at], events, type)),
  ].filter(({ path }) => valueAt(document, path) !== 0);
}

/** Gives `document` a step length, with everything at the nearest step to its time in `before`. */
export function retime(document: Document, before: Document, dt: number): void {
  document.simulation.dt = dt;
  for (const { path } of timedParts(before)) {
    const seconds = (valueAt(before, path) as number) * before.simulation.dt;
    setAt(document, path, Math.max(Math.round(seconds / dt), 1));
  }
}
