import { Group } from "@mantine/core";
import { Trash2 } from "lucide-react";
import type { Source } from "@/api/types";
import { arenaId, arenaName, everyArena } from "@/document/arenas";
import { type Path, valueAt } from "@/document/paths";
import { nameOf } from "@/document/things";
import { inWords } from "@/ui/format";
import { GuardedButton } from "@/ui/guarded";
import { commitRemoval, whyNotBecome, whyNotRename } from "../../builder/access";
import { renamed, without } from "../../builder/operations/references";
import { useDraft, useEditor, useSheet } from "../../context";
import { ChoiceField, NumberField, PointField, SwitchField, TextField } from "../../fields/fields";
import { EventList } from "../../schedule/EventList";
import { SOURCE_KINDS } from "../AddSource";
import { Chooser, Pairs, Subheading } from "./parts";

export function Sources() {
  return (
    <Chooser
      kind="source"
      items={useSheet().stimuli}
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
  const editor = useEditor();
  const { draft } = editor;
  const sheet = useSheet();
  const rest = without(sheet, [{ kind: "source", id: source.id }]);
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
          whyNot={whyNotRename(editor, "source", source.id)}
          write={(document, id) => {
            Object.assign(document, renamed(sheet, "source", source.id, id as string));
            draft.getState().select([{ kind: "source", id: id as string }]);
          }}
        />
      </Pairs>
      {sheet.whole && <ArenaField source={source} path={path} />}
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
          whyNot={whyNotBecome(editor, rest)}
          onClick={() => commitRemoval(editor, `Remove ${nameOf(source)}`, rest)}
        >
          Remove this source
        </GuardedButton>
      </Group>
    </>
  );
}

/** Moves a source to another arena, and the plan with it. */
function ArenaField({ source, path }: { source: Source; path: Path }) {
  const { draft } = useEditor();
  const document = useDraft((now) => now.document);
  const [first, ...others] = everyArena(document).map((arena) => ({
    value: arenaId(arena),
    label: arenaName(arena),
  }));
  return (
    <ChoiceField
      path={[...path, "arena"]}
      label="In arena"
      none={first?.label}
      choices={others}
      placeholder={first?.label}
      write={(next, arena) => {
        const moved = valueAt(next, path) as Source;
        if (arena) moved.arena = arena;
        else delete moved.arena;
        draft.setState({
          arena: arena ?? undefined,
          selection: [{ kind: "source", id: source.id }],
        });
      }}
    />
  );
}
