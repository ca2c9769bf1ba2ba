import { Checkbox, NativeSelect, SimpleGrid, Text } from "@mantine/core";
import { useState } from "react";
import type { Api, Point } from "@/api/types";
import { CORNERS, type Corners, cornersAround, movedCorner } from "./corners";
import { Amount, type FieldsProps, PointInput } from "./inputs";
import type { Options } from "./requests";

export function Alignment({
  contents,
  ...fields
}: FieldsProps & { contents: Api["TrackContents"] }) {
  const { preview, options, onChange, onPropose, onMark } = fields;
  const ways = [
    ...(contents.has_unit ? [{ value: "file", label: "The file's own unit" }] : []),
    ...(!contents.has_unit || contents.format === "nwb"
      ? [
          { value: "scale", label: "A scale, for pixels" },
          ...["mm", "cm", "m"].map((unit) => ({ value: unit, label: `The file is in ${unit}` })),
        ]
      : []),
    { value: "corners", label: "The floor's four corners" },
  ];
  const [way, setWay] = useState(ways[0]?.value);

  function choose(chosen: string) {
    setWay(chosen);
    onPropose({
      cm_per_pixel: undefined,
      origin: undefined,
      unit: (["mm", "cm", "m"] as const).find((unit) => unit === chosen),
      corners:
        chosen === "corners"
          ? cornersAround(preview?.points ?? [], options.y_up ?? contents.y_up)
          : undefined,
    });
  }

  const { corners, origin } = options;
  const corner = () => cornersAround(preview?.points ?? [], options.y_up ?? contents.y_up)[0];
  return (
    <>
      <SimpleGrid cols={way === "scale" ? 2 : 1} spacing="xs">
        <NativeSelect
          size="xs"
          label="Align by"
          data={ways}
          value={way}
          onChange={(event) => choose(event.target.value)}
        />
        {way === "scale" && (
          <Amount {...fields} name="cm_per_pixel" label="cm per pixel" empty="Needed" />
        )}
      </SimpleGrid>
      {corners ? (
        <>
          <Text size="xs" c="dimmed">
            They begin around the path. Drag each to the floor's corner, or type where the video
            shows it.
          </Text>
          {CORNERS.map((name, index) => (
            <PointInput
              key={name}
              label={name}
              point={corners[index] as Point}
              onChange={(point) => onMark(movedCorner(corners, index, point))}
            />
          ))}
        </>
      ) : (
        <>
          <Checkbox
            size="xs"
            label="Mark the floor's top left"
            description={
              !origin && `Otherwise the file's (0, 0) is the floor's ${zeroOf(contents, options)}.`
            }
            checked={Boolean(origin)}
            onChange={() => onPropose({ origin: origin ? undefined : corner() })}
          />
          {origin && (
            <PointInput
              label="Top left"
              point={origin}
              onChange={(point) => onMark({ origin: point })}
            />
          )}
        </>
      )}
      <Checkbox
        size="xs"
        label="The file's y grows upwards"
        checked={options.y_up ?? contents.y_up}
        onChange={({ target: { checked } }) =>
          onChange({ y_up: checked, ...(corners && { corners: corners.toReversed() as Corners }) })
        }
      />
    </>
  );
}

const zeroOf = ({ centred, y_up }: Api["TrackContents"], options: Options) =>
  centred ? "centre" : (options.y_up ?? y_up) ? "bottom left" : "top left";
