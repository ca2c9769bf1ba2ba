import type { ReactNode } from "react";
import type { Path } from "@/document/paths";
import type { Sheet } from "@/document/sheets";
import type { Shape } from "@/plan/shapes";
import { NumberField } from "../../fields/fields";
import { Corners, Pair } from "./fields";
import { useRewrite } from "./rewrite";

const MEASURES = {
  rect: ["Left x", "Top z", "Width", "Depth"],
  circle: ["Centre x", "Centre z", "Radius"],
};

interface ShapeProps {
  shape: Shape;
  path: Path;
  change: (sheet: Sheet, changes: Partial<Shape>) => Sheet;
  /** Further fields, to follow the measures. */
  children?: ReactNode;
}

/** The dimensions of a region or a zone. */
export function ShapeFields({ shape, path, change, children }: ShapeProps) {
  const rewrite = useRewrite();
  return (
    <>
      <Pair>
        {(["rect", "circle"] as const).flatMap((form) =>
          shape[form]?.map((_, index, measures) => (
            <NumberField
              key={MEASURES[form][index]}
              path={[...path, form, index]}
              label={MEASURES[form][index] as string}
              unit="cm"
              write={rewrite<number | null>((sheet, value) =>
                change(sheet, { [form]: measures.with(index, value) }),
              )}
            />
          )),
        )}
        {shape.rect && (
          <NumberField
            path={[...path, "rotation"]}
            label="Rotation"
            unit="°"
            write={rewrite<number | null>((sheet, rotation) => change(sheet, { rotation }))}
          />
        )}
        {children}
      </Pair>
      <Corners
        path={[...path, "polygon"]}
        change={(sheet, polygon) => change(sheet, { polygon })}
      />
    </>
  );
}
