import { Anchor, Select, Text } from "@mantine/core";
import type { Api, Point } from "@/api/types";
import { type Path, valueAt } from "@/document/paths";
import { homeOn } from "@/document/sheets";
import { listOf, nameOf } from "@/document/things";
import { arenaLedTo, passagesOf, placeOf, type Trigger, zoneLike } from "@/document/triggers";
import { regionCorners } from "@/plan/shapes";
import { Explained } from "@/ui/guarded";
import { useArenaId, useDraft, useEditor, useSheet } from "../../context";
import { ChoiceField, NumberField, PointField, SwitchField } from "../../fields/fields";
import { useField } from "../../fields/useField";
import { centreOf, rectAround, tidied } from "../operations/measures";
import { withZone } from "../operations/protocol";
import { ActionList } from "./ActionList";
import { Names, Pair, Part } from "./fields";
import { ShapeFields } from "./ShapeFields";

const FIRST_STAY_S = 5;
const CONDITIONS = [
  { value: "enter", label: "The rat enters" },
  { value: "leave", label: "The rat leaves" },
  { value: "stay", label: "The rat stays" },
];
const FORMS = { rect: "A rectangle", circle: "A circle", polygon: "A polygon" };
type Form = keyof typeof FORMS;

export function TriggerFields({ trigger, path }: { trigger: Trigger; path: Path }) {
  const { id, zone, when } = trigger;
  return (
    <>
      <Names kind="trigger" path={path} />
      <Pair>
        <PlaceField trigger={trigger} path={path} />
        <ChoiceField
          path={[...path, "when"]}
          label="Fires when"
          choices={CONDITIONS}
          write={(document, chosen) => {
            const stay_s = chosen === "stay" ? (trigger.stay_s ?? FIRST_STAY_S) : null;
            Object.assign(valueAt(document, path) as Trigger, { when: chosen, stay_s });
          }}
        />
      </Pair>
      {when === "stay" && (
        <NumberField path={[...path, "stay_s"]} label="Stays for" unit="s" required />
      )}
      <Pair>
        <SwitchField path={[...path, "repeat"]} label="Repeats" />
        <SwitchField path={[...path, "enabled"]} label="Enabled" />
      </Pair>
      <Part title="Actions">
        <ActionList trigger={trigger} path={[...path, "actions"]} />
      </Part>
      {zone && (
        <Part title="Zone">
          <ShapeFields
            shape={zone}
            path={[...path, "zone"]}
            change={(sheet, shape) => withZone(sheet, id, shape)}
          />
        </Part>
      )}
    </>
  );
}

/** A region of this arena, or a zone of its own that begins where the old place was. */
function PlaceField({ trigger, path }: { trigger: Trigger; path: Path }) {
  const sheet = useSheet();
  const { zone, region } = trigger;
  const { set, refusal, input } = useField<Partial<Trigger>>({
    path: [...path, "region"],
    label: "Watches",
    write: (document, place) => Object.assign(valueAt(document, path) as Trigger, place),
  });

  function zoneAs(form: Form) {
    const place = placeOf(sheet, trigger) ?? zoneLike({ rect: [0, 0, 10, 10] }, null);
    const rect = rectAround(regionCorners(place));
    const corners = regionCorners(place.circle ? zoneLike({ rect }, null) : place);
    const shapes = {
      rect,
      circle: tidied([...centreOf(rect), Math.min(rect[2], rect[3]) / 2]),
      polygon: corners.map((corner): Point => tidied(corner)),
    };
    return zoneLike(place[form] ? place : { [form]: shapes[form] }, homeOn(sheet));
  }

  const forms = Object.keys(FORMS) as Form[];
  const regions = new Map(sheet.arena.regions.map((one) => [one.id, nameOf(one)]));
  return (
    <Explained whyNot={refusal}>
      <Select
        {...input}
        data={[
          // No id has a space.
          {
            group: "Zone",
            items: forms.map((form) => ({ value: ` ${form}`, label: FORMS[form] })),
          },
          { group: "Region", items: [...regions].map(([value, label]) => ({ value, label })) },
        ]}
        value={region ?? ` ${forms.find((form) => zone?.[form])}`}
        onChange={(chosen) =>
          set(
            chosen?.startsWith(" ")
              ? { region: null, zone: zoneAs(chosen.trim() as Form) }
              : { region: chosen, zone: null },
          )
        }
      />
    </Explained>
  );
}

export function EntryFields({ entry, path }: { entry: Api["EntryPoint"]; path: Path }) {
  const { select } = useEditor().draft.getState();
  const document = useDraft((draft) => draft.document);
  const here = useArenaId();
  const arriving = listOf(document, "trigger").filter((trigger) =>
    passagesOf(trigger).some(
      (way) => way.entry_point === entry.id && arenaLedTo(document, trigger, way) === here,
    ),
  );
  return (
    <>
      <Names kind="entry" path={path} />
      <PointField path={[...path, "position"]} label="Position" />
      <NumberField
        path={[...path, "heading"]}
        label="Heading"
        unit="°"
        placeholder="The rat keeps its own"
      />
      <Part title="Passages that lead here">
        {arriving.map((trigger) => (
          <Anchor
            key={trigger.id}
            component="button"
            size="xs"
            ta="start"
            underline="always"
            onClick={() => select([{ kind: "trigger", id: trigger.id }])}
          >
            {nameOf(trigger)}
          </Anchor>
        ))}
        {arriving.length === 0 && <Text size="xs">None yet.</Text>}
      </Part>
    </>
  );
}
