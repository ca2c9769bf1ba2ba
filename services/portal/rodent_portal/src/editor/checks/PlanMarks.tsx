import { memo, useId } from "react";
import type { Api, Document } from "@/api/types";
import { pathOf } from "@/document/paths";
import { isFirst, sheetOf } from "@/document/sheets";
import { arenaAt, thingAt } from "@/document/things";
import { Arena } from "@/plan/layers";
import { useView } from "@/plan/view";
import { useArenaId, useDraft } from "../context";
import classes from "./Checks.module.css";
import { changedIn } from "./changes";
import { Halo } from "./Halo";
import { useInspection } from "./inspection";
import { usePreview } from "./repairs";

const MOST_MARKS = 200;

/** The plan's top layer: what is wrong or, during a preview, the arena as repaired. */
export const PlanMarks = memo(function PlanMarks() {
  const { checked, report, unreachable, isCurrent } = useInspection();
  const outcome = usePreview()?.outcome;
  const arena = useArenaId();
  return (
    <g pointerEvents="none" opacity={isCurrent ? 1 : 0.4}>
      {outcome?.document ? (
        <Repaired document={outcome.document} unreachable={outcome.unreachable_by_arena[arena]} />
      ) : (
        <>
          <Unreachable area={unreachable?.[arena]} />
          {checked &&
            report?.diagnostics.slice(0, MOST_MARKS).map(({ key, pointer, severity }) => {
              const path = pathOf(pointer);
              const thing = arenaAt(checked, path) === arena && thingAt(checked, path);
              const sheet = sheetOf(checked, arena);
              return thing && <Halo key={key} document={sheet} thing={thing} tone={severity} />;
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
  unreachable?: Api["Inspection"]["unreachable"];
}) {
  const before = useDraft((draft) => draft.document);
  const arena = useArenaId();
  const sheet = sheetOf(document, arena);
  return (
    <g data-preview>
      {/* Hides the draft, parts of which may lie outside the floor. */}
      <rect x={-2e4} y={-2e4} width={4e4} height={4e4} fill="var(--page)" opacity={0.75} />
      <Arena document={sheet} rat={isFirst(sheet) ? sheet.rat : null} />
      <Unreachable area={unreachable} />
      {changedIn(arena, before, document).map((thing) => (
        <Halo key={`${thing.kind} ${thing.id}`} document={sheet} thing={thing} tone="mended" />
      ))}
    </g>
  );
}

function Unreachable({ area = [] }: { area?: Api["Inspection"]["unreachable"] }) {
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
