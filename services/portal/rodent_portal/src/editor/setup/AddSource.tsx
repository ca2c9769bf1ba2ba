import { Lightbulb, Volume2, Wind } from "lucide-react";
import { whyNot } from "@/api/access";
import type { Document, Point } from "@/api/types";
import { schemaAt, withDefaults } from "@/document/schema";
import { homeOn, newId } from "@/document/sheets";
import type { StimulusType } from "@/fields/paint";
import { distance, pointAlong, shareAlong } from "@/plan/shapes";
import { GuardedButton } from "@/ui/guarded";
import { useDraft, useEditor } from "../context";
import { shownSheet } from "../draft";

export const SOURCE_KINDS = {
  light: { Icon: Lightbulb, schema: "Light", intensity: 500, add: "Add a light" },
  sound: { Icon: Volume2, schema: "Sound", intensity: 0.5, add: "Add a sound" },
  odour: { Icon: Wind, schema: "Odour", intensity: 0.5, add: "Add an odour" },
} as const;

/** Near the middle, and clear of the walls and the other markers if there is such a place. */
function freeSpot({ arena: { width, depth, walls }, stimuli, rat }: Document): Point {
  const shares = [0.5, 0.35, 0.65, 0.2, 0.8];
  const spots = shares.flatMap((z) =>
    shares.map((x): Point => [Math.round(x * width), Math.round(z * depth)]),
  );
  const isClear = (spot: Point) =>
    [
      rat.start,
      ...stimuli.map(({ position }) => position),
      ...walls.map((wall) => pointAlong(wall, shareAlong(wall, spot))),
    ].every((taken) => distance(spot, taken) > Math.min(width, depth) / 12);
  return spots.find(isClear) ?? (spots[0] as Point);
}

export function AddSource({ type }: { type: StimulusType }) {
  const { draft, project, reference } = useEditor();
  const { Icon, schema, intensity, add } = SOURCE_KINDS[type];
  const { maxItems = Infinity } = schemaAt(reference, draft.getState().document, ["stimuli"]);
  const isFull = useDraft((now) => now.document.stimuli.length >= maxItems);

  function place() {
    const { edit, select } = draft.getState();
    const sheet = shownSheet(draft.getState());
    const arena = homeOn(sheet);
    const source = withDefaults(reference, schema, {
      id: newId(sheet, "source", type),
      type,
      ...(arena && { arena }),
      position: freeSpot(sheet),
      radius: Math.ceil(Math.max(sheet.arena.width, sheet.arena.depth) / 2),
      intensity,
    });
    edit(add, ({ stimuli }) => void stimuli.push(source));
    select([{ kind: "source", id: source.id }]);
  }

  return (
    <GuardedButton
      size="xs"
      variant="default"
      leftSection={<Icon color={`var(--${type})`} />}
      whyNot={whyNot(project, type) ?? (isFull && `An experiment has at most ${maxItems} sources.`)}
      onClick={place}
    >
      {add}
    </GuardedButton>
  );
}
