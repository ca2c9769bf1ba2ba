import type { Api, Document, Point } from "@/api/types";
import type { Path } from "@/document/paths";
import { find } from "@/document/things";
import { angleOf, distanceTo, lengthOf, pointAlong, pointFrom, shareAlong } from "@/plan/shapes";
import { inWords } from "@/ui/format";
import { useSheet } from "../../context";
import { ChoiceField, NumberField, PointField, SwitchField } from "../../fields/fields";
import { EventList } from "../../schedule/EventList";
import { tidied } from "../operations/measures";
import { withDoor, withWallEnds } from "../operations/reshaping";
import { toStep } from "../operations/snapping";
import { MeasureField, Names, Pair, Part } from "./fields";
import { useRewrite } from "./rewrite";

const WALLS_OFFERED = 30;

export function WallFields({ wall, path }: { wall: Api["Wall"]; path: Path }) {
  const rewrite = useRewrite();
  const height = useSheet().arena.wall_height;

  function swung(document: Document, to: { length?: number; angle?: number }) {
    const was = find(document, "wall", wall.id) ?? wall;
    const end = pointFrom(was.start, to.length ?? lengthOf(was), to.angle ?? angleOf(was));
    return withWallEnds(document, wall.id, { end });
  }

  return (
    <>
      <Names kind="wall" path={path} />
      <Part title="Line">
        {(["start", "end"] as const).map((name) => (
          <PointField
            key={name}
            path={[...path, name]}
            label={inWords(name)}
            write={rewrite<Point>((document, at) =>
              withWallEnds(document, wall.id, { [name]: at }),
            )}
          />
        ))}
        <Pair>
          <MeasureField
            path={[...path, "length"]}
            label="Length"
            unit="cm"
            value={toStep(lengthOf(wall), 0.01)}
            range={{ minimum: 0.01 }}
            write={rewrite<number>((document, length) => swung(document, { length }))}
          />
          <MeasureField
            path={[...path, "angle"]}
            label="Angle"
            unit="°"
            value={toStep(angleOf(wall), 0.1)}
            range={{ minimum: -360, maximum: 360 }}
            write={rewrite<number>((document, angle) => swung(document, { angle }))}
          />
        </Pair>
      </Part>
      <Part title="Build">
        <Pair>
          <NumberField path={[...path, "thickness"]} label="Thickness" unit="cm" />
          <NumberField
            path={[...path, "height"]}
            label="Height"
            unit="cm"
            placeholder={`The arena's, ${height}`}
          />
        </Pair>
        <ChoiceField path={[...path, "material"]} label="Material" none="The arena's" />
        <SwitchField path={[...path, "enabled"]} label="Enabled" />
      </Part>
    </>
  );
}

export function DoorFields({ door, path }: { door: Api["Door"]; path: Path }) {
  const rewrite = useRewrite();
  const { walls } = useSheet().arena;
  const wall = walls.find(({ id }) => id === door.wall);
  const nearest = walls
    .toSorted((a, b) => distanceTo(a, door.position) - distanceTo(b, door.position))
    .slice(0, WALLS_OFFERED);
  const offered = new Set([door.wall, ...nearest.map(({ id }) => id)]);
  return (
    <>
      <Names kind="door" path={path} />
      <Part title="Doorway">
        <Pair>
          <NumberField path={[...path, "width"]} label="Width" unit="cm" />
          {wall && (
            <MeasureField
              path={[...path, "along"]}
              label="From the wall's start"
              unit="cm"
              value={toStep(shareAlong(wall, door.position) * lengthOf(wall), 0.01)}
              range={{ minimum: 0, maximum: lengthOf(wall) }}
              write={(document, along) => {
                const position = tidied(pointAlong(wall, along / (lengthOf(wall) || 1)));
                Object.assign(find(document, "door", door.id) ?? {}, { position });
              }}
            />
          )}
        </Pair>
        <PointField path={[...path, "position"]} label="Centre" />
        <Pair>
          <ChoiceField
            path={[...path, "wall"]}
            label="In wall"
            choices={[...offered].map((id) => ({ value: id, label: id }))}
            write={rewrite<string | null>((document, id) =>
              withDoor(document, door.id, { wall: id }),
            )}
          />
          <ChoiceField path={[...path, "material"]} label="Material" none="The wall's" />
        </Pair>
        <SwitchField path={[...path, "enabled"]} label="Enabled" />
      </Part>
      <Part title="Schedule">
        <SwitchField path={[...path, "open"]} label="Open at the start" />
        <EventList thing={{ kind: "door", id: door.id }} />
      </Part>
    </>
  );
}
