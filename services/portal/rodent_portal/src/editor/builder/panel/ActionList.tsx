import { Group, Menu, Paper, Stack, Text } from "@mantine/core";
import { ArrowDown, ArrowUp, Plus, Trash2 } from "lucide-react";
import { whyNot } from "@/api/access";
import { type Path, pointerTo, setAt } from "@/document/paths";
import { needOfAction, schemaAt } from "@/document/schema";
import { listOf } from "@/document/things";
import type { Action, Trigger } from "@/document/triggers";
import { ExplainedItem, GuardedButton, IconButton } from "@/ui/guarded";
import { useDraft, useEditor } from "../../context";
import { useRefusal, useSought } from "../../fields/useField";
import { usualAction } from "../operations/usual";
import { ActionFields } from "./ActionFields";

const TITLES: Record<Action["type"], string> = {
  door: "Set a door",
  source: "Switch a source",
  treatment: "Give the treatment",
  mark: "Mark an event",
  end: "End the run",
  passage: "Take a passage",
};

export function ActionList({ trigger, path }: { trigger: Trigger; path: Path }) {
  const { draft, reference } = useEditor();
  const { actions } = trigger;
  const refusal = useRefusal(path);
  const adder = useSought<HTMLButtonElement>(`${pointerTo(path)}/-`);
  const { maxItems = Infinity } = schemaAt(reference, draft.getState().document, path);
  const whyNotAdd =
    refusal ?? (actions.length >= maxItems && `A trigger has at most ${maxItems} actions.`);

  /** The focus goes to the action at `focus`. */
  function put(label: string, next: Action[], focus: number | "-") {
    draft.getState().edit(label, (document) => setAt(document, path, next));
    draft.setState({ sought: pointerTo([...path, focus]) });
  }

  function move(index: number, to: number) {
    const next = actions.toSpliced(index, 1).toSpliced(to, 0, actions[index] as Action);
    put("Reorder the actions", next, to);
  }

  const button = (
    <GuardedButton
      ref={adder}
      size="xs"
      variant="default"
      leftSection={<Plus />}
      whyNot={whyNotAdd}
    >
      Add an action
    </GuardedButton>
  );
  return (
    <>
      {actions.map((action, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an action has only its place in the list
        <Paper key={index} p="xs" pt={4} role="group" aria-label={`Action ${index + 1}`}>
          <Group gap={0} wrap="nowrap">
            <Text size="xs" fw={600} flex={1}>
              {index + 1}. {TITLES[action.type]}
            </Text>
            <IconButton
              label={`Move action ${index + 1} up`}
              whyNot={refusal ?? (index === 0 && "It is the first.")}
              onClick={() => move(index, index - 1)}
            >
              <ArrowUp />
            </IconButton>
            <IconButton
              label={`Move action ${index + 1} down`}
              whyNot={refusal ?? (index === actions.length - 1 && "It is the last.")}
              onClick={() => move(index, index + 1)}
            >
              <ArrowDown />
            </IconButton>
            <IconButton
              label={`Delete action ${index + 1}`}
              whyNot={refusal}
              onClick={() => put("Delete an action", actions.toSpliced(index, 1), "-")}
            >
              <Trash2 />
            </IconButton>
          </Group>
          <Stack gap="xs">
            <ActionFields trigger={trigger} action={action} path={[...path, index]} />
          </Stack>
        </Paper>
      ))}
      <Group justify="space-between" gap="xs">
        {whyNotAdd ? (
          button
        ) : (
          <Menu position="bottom-start" width={260} transitionProps={{ duration: 0 }}>
            <Menu.Target>{button}</Menu.Target>
            <Menu.Dropdown>
              <Offers onAdd={(one) => put("Add an action", [...actions, one], actions.length)} />
            </Menu.Dropdown>
          </Menu>
        )}
        <Text size="xs" c="dimmed">
          {actions.length > 0 ? "Delays count from the firing." : "Its firings are only counted."}
        </Text>
      </Group>
    </>
  );
}

function Offers({ onAdd }: { onAdd: (action: Action) => void }) {
  const { project, reference } = useEditor();
  const document = useDraft((draft) => draft.document);
  const sources = listOf(document, "source");
  const source = sources.find(({ type }) => !whyNot(project, type)) ?? sources[0];
  return (Object.keys(TITLES) as Action["type"][]).map((type) => {
    const action = usualAction(reference, document, type, source);
    const refusal =
      typeof action === "string"
        ? action
        : whyNot(project, needOfAction(reference, document, action));
    return (
      <ExplainedItem key={type} whyNot={refusal} onClick={() => onAdd(action as Action)}>
        {TITLES[type]}
      </ExplainedItem>
    );
  });
}
