import { clamp } from "@mantine/hooks";
import type { Point, Source } from "@/api/types";
import type { Path } from "@/document/paths";
import { schemaAt } from "@/document/schema";
import { isFirst } from "@/document/sheets";
import { find, nameOf, RAT, type Thing } from "@/document/things";
import { distance, doorway, lineEnds, regionCorners, turned } from "@/plan/shapes";
import { useView } from "@/plan/view";
import { useDraft, useEditor, useSheet } from "../context";
import { Handle } from "./Handle";
import classes from "./Setup.module.css";

const HEADING_ARM_PIXELS = 40;

const rounded = (value: number, decimals: number) => Number(value.toFixed(decimals));
const bearing = (from: Point, to: Point) =>
  (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
const asHeading = (degrees: number) => ((Math.round(degrees) % 360) + 360) % 360;

/** Whole centimetres, or millimetres once the plan is close enough to aim at them. */
const useDecimals = () => (useView().pixel < 0.1 ? 1 : 0);

/** What can be dragged on the set-up's plan, and the outline of what is selected. */
export function Handles() {
  const sheet = useSheet();
  const all = useDraft((draft) => draft.document.stimuli);
  const [selected] = useDraft((draft) => draft.selection);
  const chosen = selected?.kind === "source" && find(sheet, "source", selected.id);
  const mover = (source: Source) => (
    <Mover
      key={all.indexOf(source)}
      name={nameOf(source)}
      thing={{ kind: "source", id: source.id }}
      path={["stimuli", all.indexOf(source), "position"]}
      at={source.position}
    />
  );
  return (
    <>
      {selected && <Outline thing={selected} />}
      {chosen && <Reach source={chosen} index={all.indexOf(chosen)} />}
      {sheet.stimuli.map(mover)}
      {isFirst(sheet) && <RatHandles />}
    </>
  );
}

function RatHandles() {
  const rat = useDraft((draft) => draft.document.rat);
  const arm = rat.radius + HEADING_ARM_PIXELS * useView().pixel;
  const nose = turned([rat.start[0] + arm, rat.start[1]], rat.start, rat.heading);
  return (
    <>
      <line className={classes.guide} {...lineEnds({ start: rat.start, end: nose })} />
      <Mover name="the rat" thing={RAT} path={["rat", "start"]} at={rat.start} />
      <Handle
        solid
        label="Turn the rat"
        thing={RAT}
        path={["rat", "heading"]}
        at={nose}
        dragged={(to) => asHeading(bearing(rat.start, to))}
        nudged={([x, z]) => asHeading(rat.heading + x + z)}
      />
    </>
  );
}

function Mover({ name, ...props }: { name: string; thing: Thing; path: Path; at: Point }) {
  const { width, depth } = useSheet().arena;
  const decimals = useDecimals();
  const inside = ([x, z]: Point, places: number): Point => [
    clamp(rounded(x, places), 0, width),
    clamp(rounded(z, places), 0, depth),
  ];
  return (
    <Handle
      {...props}
      label={`Move ${name}`}
      dragged={(to) => inside(to, decimals)}
      nudged={([x, z]) => inside([props.at[0] + x, props.at[1] + z], 6)}
    />
  );
}

function Reach({ source, index }: { source: Source; index: number }) {
  const { reference } = useEditor();
  const document = useDraft((draft) => draft.document);
  const decimals = useDecimals();
  const { width, depth } = useSheet().arena;
  const { position, radius, id } = source;
  const path = ["stimuli", index, "radius"];
  const allowed = (value: number) => clamp(value, 1, schemaAt(reference, document, path).maximum);
  // The knob points across the arena, where it is most likely to be in view.
  const towards = bearing(position, [width / 2, depth / 2]);
  return (
    <>
      <circle className={classes.guide} cx={position[0]} cy={position[1]} r={radius} />
      <Handle
        solid
        label={`Change the radius of ${nameOf(source)}`}
        thing={{ kind: "source", id }}
        path={path}
        at={turned([position[0] + radius, position[1]], position, towards)}
        dragged={(to) => allowed(rounded(distance(position, to), decimals))}
        nudged={([x, z]) => allowed(rounded(radius + x - z, 6))}
      />
    </>
  );
}

function Outline({ thing: { kind, id } }: { thing: Thing }) {
  const document = useSheet();
  const region = kind === "region" && find(document, kind, id);
  if (region) return <polygon className={classes.guide} points={regionCorners(region).join(" ")} />;
  const door = kind === "door" && find(document, kind, id);
  const wall = door && find(document, "wall", door.wall);
  if (!wall) return null;
  const { start, end } = doorway(door, wall);
  const [cx, cy] = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2];
  return <circle className={classes.guide} cx={cx} cy={cy} r={0.7 * door.width} />;
}
