import { Anchor, Select, TagsInput, Text } from "@mantine/core";
import type { Api } from "@/api/types";
import type { Path } from "@/document/paths";
import { nameOf } from "@/document/things";
import { Explained } from "@/ui/guarded";
import { useArenaPath, useEditor, useSheet } from "../../context";
import { ColourField } from "../../fields/ColourField";
import { ChoiceField, NumberField } from "../../fields/fields";
import { useField } from "../../fields/useField";
import { partsOf } from "../operations/members";
import { withShape } from "../operations/reshaping";
import { RampEnds } from "./BridgeFields";
import { Names, Pair, Part } from "./fields";
import { ShapeFields } from "./ShapeFields";

const AS_BENEATH = "As beneath";

export function RegionFields({ region, path }: { region: Api["Region"]; path: Path }) {
  const { id } = region;
  return (
    <>
      <Names kind="region" path={path} />
      <Part title="Shape">
        <ShapeFields
          shape={region}
          path={path}
          change={(sheet, shape) => withShape(sheet, id, shape)}
        >
          <NumberField
            path={[...path, "elevation"]}
            label="Elevation"
            unit="cm"
            placeholder={AS_BENEATH}
          />
        </ShapeFields>
      </Part>
      <InBridge id={id} />
      <Part title="Character">
        <Pair>
          <ChoiceField path={[...path, "kind"]} label="Kind" />
          <CoverField path={[...path, "covered"]} isShelter={region.kind === "shelter"} />
          <ChoiceField path={[...path, "material"]} label="Material" none={AS_BENEATH} />
          <ColourField path={[...path, "colour"]} label="Colour" />
        </Pair>
        <TagsField path={[...path, "tags"]} />
      </Part>
    </>
  );
}

function InBridge({ id }: { id: string }) {
  const { select } = useEditor().draft.getState();
  const [{ bridges }, arena] = [useSheet().arena, useArenaPath()];
  const index = bridges.findIndex((bridge) => partsOf(bridge).includes(id));
  const bridge = bridges[index];
  if (!bridge) return null;
  const ramp = bridge.ramps.findIndex(({ region }) => region === id);
  return (
    <Part title={ramp < 0 ? "Deck" : "Slope"}>
      {ramp >= 0 && <RampEnds path={[...arena, "bridges", index, "ramps", ramp]} />}
      <Text size="xs">
        Part of{" "}
        <Anchor
          component="button"
          inherit
          underline="always"
          onClick={() => select([{ kind: "bridge", id: bridge.id }])}
        >
          {nameOf(bridge)}
        </Anchor>
        {bridge.ramps.length === 0 && ", which has no ramp yet"}.
      </Text>
    </Part>
  );
}

function CoverField({ path, isShelter }: { path: Path; isShelter: boolean }) {
  const { value, set, refusal, input } = useField<boolean | null>({ path, label: "Cover" });
  return (
    <Explained whyNot={refusal}>
      <Select
        {...input}
        data={[
          { value: "null", label: isShelter ? "As a shelter" : AS_BENEATH },
          { value: "true", label: "Covered" },
          { value: "false", label: "Open" },
        ]}
        value={String(value)}
        onChange={(chosen) => set(chosen === "null" ? null : chosen === "true")}
      />
    </Explained>
  );
}

function TagsField({ path }: { path: Path }) {
  const { value, set, refusal, input } = useField<string[]>({ path, label: "Tags" });
  return (
    <Explained whyNot={refusal}>
      <TagsInput
        {...input}
        placeholder="Type one, then Enter"
        value={value}
        onChange={(tags) => set(tags)}
      />
    </Explained>
  );
}
