import { ColorSwatch, Select } from "@mantine/core";
import { DoorClosed, DoorOpen } from "lucide-react";
import { useState } from "react";
import { pathOf } from "@/document/paths";
import { regionColour } from "@/plan/shapes";
import { counted, inWords } from "@/ui/format";
import { useDraft, useEditor, useSheet } from "../../context";
import { ColourField } from "../../fields/ColourField";
import { ChoiceField, SwitchField } from "../../fields/fields";
import { EventList } from "../../schedule/EventList";
import { Chooser, Note, Overrides, Pairs } from "./parts";

export function Doors() {
  return (
    <Chooser
      kind="door"
      items={useSheet().arena.doors}
      empty="There are no doors. Put one in a wall under Arena."
      icon={({ open }) => (open ? <DoorOpen /> : <DoorClosed />)}
      detail={({ enabled, events }) =>
        enabled ? counted(events.length, "switch", "switches") : "Disabled"
      }
    >
      {(_, path, thing) => (
        <>
          <Pairs>
            <SwitchField path={[...path, "enabled"]} label="Enabled" />
            <SwitchField path={[...path, "open"]} label="Open at the start" />
          </Pairs>
          <Note>A disabled door leaves its wall whole.</Note>
          <EventList thing={thing} />
        </>
      )}
    </Chooser>
  );
}

export function Regions() {
  return (
    <Chooser
      kind="region"
      items={useSheet().arena.regions}
      empty="There are no regions. Draw one under Arena."
      icon={(region, index) => (
        <ColorSwatch component="span" size={14} color={regionColour(region, index)} />
      )}
      detail={({ kind }) => inWords(kind)}
    >
      {(_, path) => (
        <>
          <Pairs>
            <ColourField path={[...path, "colour"]} label="Colour" />
            <ChoiceField path={[...path, "material"]} label="Floor material" none="Not set" />
          </Pairs>
          <Note>A floor's colour and material are for display, and do not change a run.</Note>
        </>
      )}
    </Chooser>
  );
}

export function Materials() {
  const { materials } = useEditor().reference;
  const overrides = useDraft((draft) => draft.document.materials);
  const [name, setName] = useState<string>(useSheet().arena.wall_material);
  const [part, sought = ""] = pathOf(useDraft((draft) => draft.sought) ?? "");
  if (part === "materials" && sought in materials && sought !== name) setName(sought);
  const isChanged = (one: string) =>
    Object.values(overrides[one] ?? {}).some((value) => value !== null);
  return (
    <>
      <Note>
        The share of each stimulus that a wall or door reflects or lets through, from 0 to 1. An
        empty field keeps the value that it shows in grey.
      </Note>
      <Select
        size="xs"
        label="Material shown"
        data={Object.keys(materials).map((value) => ({
          value,
          label: inWords(value) + (isChanged(value) ? " (changed)" : ""),
        }))}
        value={name}
        onChange={(chosen) => setName(chosen as string)}
      />
      <Overrides path={["materials", name]} usual={materials[name]} />
    </>
  );
}
