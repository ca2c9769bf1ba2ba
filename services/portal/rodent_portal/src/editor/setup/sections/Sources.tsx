import { Group } from "@mantine/core";
import { Trash2 } from "lucide-react";
import type { Source } from "@/api/types";
import { type Path, setAt } from "@/document/paths";
import { nameOf } from "@/document/things";
import { inWords } from "@/ui/format";
import { GuardedButton } from "@/ui/guarded";
import { useDraft, useEditor } from "../../context";
import { ChoiceField, NumberField, PointField, SwitchField, TextField } from "../../fields/fields";
import { useRefusal } from "../../fields/useField";
import { EventList } from "../../schedule/EventList";
import { SOURCE_KINDS } from "../AddSource";
import { Chooser, Pairs, Subheading } from "./parts";

export function Sources() {
  return (
    <Chooser
      kind="source"
      items={useDraft((draft) => draft.document.stimuli)}
      empty="There are no sources yet. Add a light, a sound or an odour above the plan."
      icon={({ type }) => {
        const { Icon } = SOURCE_KINDS[type];
        return <Icon color={`var(--${type})`} />;
      }}
      detail={({ type, enabled }) => (enabled ? inWords(type) : "Disabled")}
    >
      {(source, path) => <SourceFields source={source} path={path} />}
    </Chooser>
  );
}

function SourceFields({ source, path }: { source: Source; path: Path }) {
  const { draft } = useEditor();
  const { edit, select } = draft.getState();
  const at = (key: string) => [...path, key];
  const isTaken = (id: string) =>
    draft.getState().document.stimuli.some((other) => other !== source && other.id === id);
  return (
    <>
      <Pairs>
        <TextField path={at("label")} label="Label" placeholder={source.id} />
        <TextField
          path={at("id")}
          label="Id"
          faultOf={(id) => (isTaken(id) ? "Another source has this id." : undefined)}
          write={(document, id) => {
            setAt(document, at("id"), id);
            select([{ kind: "source", id: id as string }]);
          }}
        />
      </Pairs>
      <PointField path={at("position")} label="Position" />
      <Pairs>
        <NumberField
          path={at("intensity")}
          label="Intensity"
          unit={source.type === "light" ? "lux" : "of 1"}
        />
        <NumberField path={at("radius")} label="Radius" unit="cm" />
        {source.type === "light" && (
          <>
            <ChoiceField path={at("mount")} label="Mount" />
            <NumberField path={at("response_reference")} label="Full exposure at" unit="lux" />
          </>
        )}
        {source.type === "light" && source.mount === "overhead" && (
          <>
            <NumberField path={at("height")} label="Height" unit="cm" />
            <NumberField path={at("beam_angle")} label="Beam angle" unit="°" />
          </>
        )}
        {source.type === "odour" && (
          <>
            <ChoiceField path={at("gas")} label="Gas" />
            <NumberField path={at("decay")} label="Decay" unit="/s" />
            <NumberField
              path={at("diffusion")}
              label="Diffusion"
              unit="cm²/s"
              placeholder="By radius"
            />
            <NumberField
              path={at("release_rate")}
              label="Release rate"
              unit="/s"
              placeholder="By intensity"
            />
            <NumberField path={at("detection_reference")} label="Detection reference" unit="/cm²" />
          </>
        )}
      </Pairs>
      <Subheading>Schedule</Subheading>
      <Pairs>
        <SwitchField path={at("enabled")} label="Enabled" />
        <SwitchField path={at("active")} label="On at the start" />
      </Pairs>
      <EventList thing={{ kind: "source", id: source.id }} />
      <Group justify="flex-end">
        <GuardedButton
          size="xs"
          variant="subtle"
          color="red"
          leftSection={<Trash2 />}
          whyNot={useRefusal(path)}
          onClick={() =>
            edit(
              `Remove ${nameOf(source)}`,
              ({ stimuli }) => void stimuli.splice(Number(path[1]), 1),
            )
          }
        >
          Remove this source
        </GuardedButton>
      </Group>
    </>
  );
}
