import { Text } from "@mantine/core";
import { ArrowLeftRight } from "lucide-react";
import type { Api } from "@/api/types";
import type { Path } from "@/document/paths";
import { GuardedButton } from "@/ui/guarded";
import { useSheet } from "../../context";
import { ChoiceField, ChoicesField, PointField } from "../../fields/fields";
import { useField } from "../../fields/useField";
import { Names, Part } from "./fields";

export function BridgeFields({ bridge, path }: { bridge: Api["Bridge"]; path: Path }) {
  const { regions } = useSheet().arena;
  const choices = regions.map(({ id }) => ({ value: id, label: id }));
  return (
    <>
      <Names kind="bridge" path={path} />
      <ChoicesField
        path={[...path, "deck"]}
        label="Deck"
        description="The raised regions. There is at least one."
        choices={choices}
      />
      {bridge.ramps.map((_, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a ramp has only its place in the list
        <Part key={index} title={`Ramp ${index + 1}`}>
          <ChoiceField
            path={[...path, "ramps", index, "region"]}
            label="Region"
            choices={choices}
          />
          <RampEnds path={[...path, "ramps", index]} />
        </Part>
      ))}
      {bridge.ramps.length === 0 && (
        <Text size="xs" c="dimmed">
          The rat cannot climb onto it until it has a ramp.
        </Text>
      )}
    </>
  );
}

export function RampEnds({ path }: { path: Path }) {
  const {
    value: ramp,
    set,
    refusal,
  } = useField<Api["Ramp"]>({ path, label: "A ramp's direction" });
  return (
    <>
      <PointField path={[...path, "low_end"]} label="Low end" />
      <PointField path={[...path, "high_end"]} label="High end" />
      <GuardedButton
        size="xs"
        variant="default"
        leftSection={<ArrowLeftRight />}
        whyNot={refusal}
        onClick={() => set({ ...ramp, low_end: ramp.high_end, high_end: ramp.low_end })}
      >
        Swap the ends
      </GuardedButton>
    </>
  );
}
