import { Select, Text } from "@mantine/core";
import type { Point } from "@/api/types";
import { floorCorners } from "@/plan/shapes";
import { inWords } from "@/ui/format";
import { Explained } from "@/ui/guarded";
import { useArenaPath, useSheet } from "../../context";
import { ChoiceField, NumberField } from "../../fields/fields";
import { useField } from "../../fields/useField";
import { outlineKind, roundOutline, withFloorSize, withOutline } from "../operations/reshaping";
import { Corners, Pair, Part } from "./fields";
import { useRewrite } from "./rewrite";

export function FloorFields() {
  const rewrite = useRewrite();
  const [{ arena }, path] = [useSheet(), useArenaPath()];
  const kind = outlineKind(arena);
  return (
    <>
      <Pair>
        {(["width", "depth"] as const).map((side) => (
          <NumberField
            key={side}
            path={[...path, side]}
            label={inWords(side)}
            unit="cm"
            write={rewrite<number | null>((document, size) =>
              withFloorSize(document, { [side]: size }),
            )}
          />
        ))}
        <NumberField path={[...path, "wall_height"]} label="Wall height" unit="cm" />
        <ChoiceField path={[...path, "wall_material"]} label="Wall material" />
      </Pair>
      <OutlineField />
      {kind === "circle" && arena.width !== arena.depth && (
        <Text size="xs" c="dimmed">
          It fills the floor, so it is an oval until the width and depth are equal.
        </Text>
      )}
      {kind === "polygon" && (
        <Part title="Corners">
          <Corners path={[...path, "outline"]} change={withOutline} />
        </Part>
      )}
    </>
  );
}

function OutlineField() {
  const [{ arena }, path] = [useSheet(), useArenaPath()];
  const { set, refusal, input } = useField<Point[] | null>({
    path: [...path, "outline"],
    label: "Outline",
  });
  const outlines = {
    rectangle: null,
    circle: roundOutline(arena),
    polygon: floorCorners({ ...arena, outline: null }),
  };
  return (
    <Explained whyNot={refusal}>
      <Select
        {...input}
        data={Object.keys(outlines).map((value) => ({ value, label: inWords(value) }))}
        value={outlineKind(arena)}
        onChange={(kind) => set(outlines[kind as keyof typeof outlines])}
      />
    </Explained>
  );
}
