import { Anchor, Select, Text } from "@mantine/core";
import { whyNot } from "@/api/access";
import type { Api } from "@/api/types";
import { arenaId, arenaName, everyArena } from "@/document/arenas";
import { type Path, valueAt } from "@/document/paths";
import { listOf, nameOf } from "@/document/things";
import { type Action, arenaLedTo, passagesOf, type Trigger } from "@/document/triggers";
import { Explained } from "@/ui/guarded";
import { useDraft, useEditor } from "../../context";
import { ChoiceField, NumberField, SwitchField, TextField } from "../../fields/fields";
import { useField } from "../../fields/useField";
import { Pair } from "./fields";

interface ActionProps<One> {
  trigger: Trigger;
  action: One;
  path: Path;
}

const choiceOf = (item: { id: string; label: string }) => ({ value: item.id, label: nameOf(item) });

export function ActionFields({ trigger, action, path }: ActionProps<Action>) {
  const { project } = useEditor();
  const document = useDraft((draft) => draft.document);
  const at = (key: string) => [...path, key];
  const delay = <NumberField path={at("delay_s")} label="Delay" unit="s" />;
  switch (action.type) {
    case "door":
      return (
        <>
          <ChoiceField
            path={at("door")}
            label="Door"
            choices={listOf(document, "door").map(choiceOf)}
          />
          <Pair>
            <StateField path={at("open")} on="Open" off="Closed" />
            {delay}
          </Pair>
        </>
      );
    case "source":
      return (
        <>
          <ChoiceField
            path={at("source")}
            label="Source"
            choices={document.stimuli.map((source) => {
              const { value, label } = choiceOf(source);
              return whyNot(project, source.type) && value !== action.source
                ? { value, label: `${label} (takes the ${source.type} scope)`, disabled: true }
                : { value, label };
            })}
          />
          <Pair>
            <StateField path={at("active")} on="On" off="Off" />
            {delay}
          </Pair>
        </>
      );
    case "mark":
      return (
        <Pair>
          <TextField path={at("name")} label="Event's name" />
          {delay}
        </Pair>
      );
    case "passage":
      return (
        <>
          <Destination trigger={trigger} action={action} path={path} />
          <Pair>
            <TextField path={at("pair")} label="Pair id" placeholder="None" />
            {delay}
          </Pair>
          <SwitchField
            path={at("one_way")}
            label="One way, on purpose"
            write={(next, one_way) =>
              Object.assign(valueAt(next, path) as Action, { one_way }, one_way && { pair: null })
            }
          />
          <WayBack trigger={trigger} pair={action.pair} />
        </>
      );
    default:
      return <Pair>{delay}</Pair>;
  }
}

function StateField({ path, on, off }: { path: Path; on: string; off: string }) {
  const { value, set, refusal, input } = useField<boolean>({ path, label: "Becomes" });
  return (
    <Explained whyNot={refusal}>
      <Select
        {...input}
        data={[on, off]}
        value={value ? on : off}
        onChange={(chosen) => set(chosen === on)}
      />
    </Explained>
  );
}

/** An entry point and its arena, in one choice. No id has a space. */
function Destination({ trigger, action, path }: ActionProps<Api["PassageAction"]>) {
  const document = useDraft((draft) => draft.document);
  const { set, refusal, input } = useField<string>({
    path: [...path, "entry_point"],
    label: "Leads to",
    write(next, chosen) {
      const [arena, entry_point] = chosen.split(" ");
      Object.assign(valueAt(next, path) as Action, { arena, entry_point });
    },
  });
  const choices = everyArena(document).flatMap((arena) =>
    (arena.entry_points ?? []).map((entry) => ({
      value: `${arenaId(arena)} ${entry.id}`,
      label: document.arenas ? `${nameOf(entry)}, in ${arenaName(arena)}` : nameOf(entry),
    })),
  );
  const chosen = `${arenaLedTo(document, trigger, action)} ${action.entry_point}`;
  return (
    <Explained whyNot={refusal}>
      <Select
        {...input}
        data={choices}
        placeholder={`${action.entry_point}, which does not exist`}
        value={choices.some(({ value }) => value === chosen) ? chosen : null}
        onChange={(next) => next && set(next)}
      />
    </Explained>
  );
}

function WayBack({ trigger, pair }: { trigger: Trigger; pair: string | null }) {
  const { select } = useEditor().draft.getState();
  const back = useDraft(({ document }) =>
    listOf(document, "trigger").find(
      (other) => other.id !== trigger.id && passagesOf(other).some((way) => way.pair === pair),
    ),
  );
  if (!pair || !back) return null;
  return (
    <Text size="xs">
      Paired with{" "}
      <Anchor
        component="button"
        inherit
        underline="always"
        onClick={() => select([{ kind: "trigger", id: back.id }])}
      >
        {nameOf(back)}
      </Anchor>
      .
    </Text>
  );
}
