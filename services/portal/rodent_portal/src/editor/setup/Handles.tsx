import { clamp } from "@mantine/hooks";
import type { Point, Source } from "@/api/types";
import type { Path } from "@/document/paths";
import { schemaAt } from "@/document/schema";
import { find, nameOf, RAT, type Thing } from "@/document/things";
import { distance, doorway, lineEnds, regionCorners, turned } from "@/plan/shapes";
import { useView } from "@/plan/view";
import { useDraft, useEditor } from "../context";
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
  const { rat, stimuli } = useDraft((draft) => draft.document);
  const [selected] = useDraft((draft) => draft.selection);
  const arm = rat.radius + HEADING_ARM_PIXELS * useView().pixel;
  const nose = turned([rat.start[0] + arm, rat.start[1]], rat.start, rat.heading);
  const chosen = stimuli.findIndex(({ id }) => selected?.kind === "source" && id === selected.id);
  const source = stimuli[chosen];
  const mover = ({ id, label, position }: Source, index: number) => (
    <Mover
      key={index}
      name={nameOf({ id, label })}
      thing={{ kind: "source", id }}
      path={["stimuli", index, "position"]}
      at={position}
    />
  );
  return (
    <>
      {selected && <Outline thing={selected} />}
      {source && <Reach source={source} index={chosen} />}
      {stimuli.map(mover)}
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
  const { width, depth } = useDraft((draft) => draft.document.arena);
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
  const { position, radius, id } = source;
  const path = ["stimuli", index, "radius"];
  const allowed = (value: number) => clamp(value, 1, schemaAt(reference, document, path).maximum);
  // The knob points across the arena, where it is most likely to be in view.
  const towards = bearing(position, [document.arena.width / 2, document.arena.depth / 2]);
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
  const document = useDraft((draft) => draft.document);
  const region = kind === "region" && find(document, kind, id);
  if (region) return <polygon className={classes.guide} points={regionCorners(region).join(" ")} />;
  const door = kind === "door" && find(document, kind, id);
  const wall = door && find(document, "wall", door.wall);
  if (!wall) return null;
  const { start, end } = doorway(door, wall);
  const [cx, cy] = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2];
  return <circle className={classes.guide} cx={cx} cy={cy} r={0.7 * door.width} />;
}
