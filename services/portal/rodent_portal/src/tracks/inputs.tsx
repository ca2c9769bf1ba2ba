import { NumberInput, SimpleGrid, Text } from "@mantine/core";
import type { Api, Point } from "@/api/types";
import type { Options } from "./requests";

export interface FieldsProps {
  preview?: Api["TrackPreview"];
  options: Options;
  onChange: (changed: Options) => void;
  /** For marks that only stand in until the user places them. */
  onPropose: (changed: Options) => void;
  /** For a corner or the origin that the user has placed. */
  onMark: (changed: Options) => void;
}

type NumberName = "fps" | "cm_per_pixel" | "min_likelihood" | "max_gap_s" | "smooth_s" | "rate_hz";

interface AmountProps extends FieldsProps {
  name: NumberName;
  label: string;
  /** What an empty field means, or the 0 that begins "0.2". By default, the server's value. */
  empty?: string;
}

export function Amount({ name, label, empty, preview, onChange }: AmountProps) {
  return (
    <NumberInput
      size="xs"
      hideControls
      allowNegative={false}
      label={label}
      placeholder={empty ?? String(preview?.aligned?.record.options[name] ?? "The usual")}
      onValueChange={({ floatValue }) =>
        onChange({ [name]: empty && floatValue === 0 ? undefined : floatValue })
      }
    />
  );
}

interface PointInputProps {
  label: string;
  point: Point;
  onChange: (point: Point) => void;
}

export function PointInput({ label, point, onChange }: PointInputProps) {
  return (
    <SimpleGrid cols={3} spacing="xs" style={{ alignItems: "center" }}>
      <Text size="xs" fw={500}>
        {label}
      </Text>
      {["x", "y"].map((name, axis) => (
        <NumberInput
          key={name}
          size="xs"
          hideControls
          aria-label={`${label} ${name}`}
          leftSection={
            <Text size="xs" c="dimmed">
              {name}
            </Text>
          }
          value={point[axis]}
          onValueChange={({ floatValue }, { source }) =>
            source === "event" &&
            floatValue !== undefined &&
            onChange(point.with(axis, floatValue) as Point)
          }
        />
      ))}
    </SimpleGrid>
  );
}
