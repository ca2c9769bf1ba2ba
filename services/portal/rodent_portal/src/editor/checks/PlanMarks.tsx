import { dequal } from "dequal";
import { memo, useId } from "react";
import type { Api, Document } from "@/api/types";
import { pathOf } from "@/document/paths";
import { listOf, RAT, type Thing, thingAt } from "@/document/things";
import { Arena } from "@/plan/layers";
import { useView } from "@/plan/view";
import { useDraft } from "../context";
import classes from "./Checks.module.css";
import { Halo } from "./Halo";
import { useInspection } from "./inspection";
import { usePreview } from "./repairs";

const MOST_MARKS = 200;

/** The plan's top layer: what is wrong or, during a preview, the arena as repaired. */
export const PlanMarks = memo(function PlanMarks() {
  const { checked, report, unreachable, isCurrent } = useInspection();
  const outcome = usePreview()?.outcome;
  return (
    <g pointerEvents="none" opacity={isCurrent ? 1 : 0.4}>
      {outcome?.document ? (
        <Repaired document={outcome.document} unreachable={outcome.unreachable} />
      ) : (
        <>
          <Unreachable area={unreachable} />
          {checked &&
            report?.diagnostics.slice(0, MOST_MARKS).map(({ key, pointer, severity }) => {
              const thing = thingAt(checked, pathOf(pointer));
              return thing && <Halo key={key} document={checked} thing={thing} tone={severity} />;
            })}
        </>
      )}
    </g>
  );
});

function Repaired({
  document,
  unreachable,
}: {
  document: Document;
  unreachable: Api["Inspection"]["unreachable"];
}) {
  const before = useDraft((draft) => draft.document);
  const changed: Thing[] = dequal(before.rat, document.rat) ? [] : [RAT];
  for (const kind of ["region", "wall", "door", "source"] as const) {
    const old = new Map(listOf(before, kind).map((item) => [item.id, item]));
    const items = listOf(document, kind).filter((item) => !dequal(item, old.get(item.id)));
    changed.push(...items.map(({ id }) => ({ kind, id })));
  }
  return (
    <g data-preview>
      {/* Hides the draft, parts of which may lie outside the floor. */}
      <rect x={-2e4} y={-2e4} width={4e4} height={4e4} fill="var(--page)" opacity={0.75} />
      <Arena document={document} />
      <Unreachable area={unreachable} />
      {changed.map((thing) => (
        <Halo key={`${thing.kind} ${thing.id}`} document={document} thing={thing} tone="mended" />
      ))}
    </g>
  );
}

function Unreachable({ area }: { area: Api["Inspection"]["unreachable"] }) {
  const [hatch, { pixel }] = [useId(), useView()];
  if (area.length === 0) return null;
  const outline = area.flatMap((rings) => rings.map((ring) => `M${ring.join("L")}Z`)).join("");
  return (
    <g className={classes.warning}>
      <pattern
        id={hatch}
        width={8}
        height={8}
        patternUnits="userSpaceOnUse"
        patternTransform={`scale(${pixel}) rotate(45)`}
      >
        <rect width={8} height={8} fill="currentColor" opacity={0.08} />
        <rect width={1.5} height={8} fill="currentColor" opacity={0.4} />
      </pattern>
      <path data-mark="unreachable" d={outline} fillRule="evenodd" fill={`url(#${hatch})`} />
    </g>
  );
}
