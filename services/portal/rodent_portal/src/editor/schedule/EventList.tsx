import { Group, Select, Stack, Text } from "@mantine/core";
import { Plus, Trash2 } from "lucide-react";
import { type Path, pointerTo } from "@/document/paths";
import { pathOfThing, type Thing } from "@/document/things";
import { formatSeconds } from "@/ui/clock";
import { Explained, GuardedButton, IconButton } from "@/ui/guarded";
import { useDraft, useEditor } from "../context";
import { NumberField } from "../fields/fields";
import { useField, useRefusal, useSought } from "../fields/useField";
import { addSwitch, nextStep, type Switched, switchedOf, wordsFor } from "./switches";

/** The schedule of a door or a source. */
export function EventList({ thing }: { thing: Thing }) {
  const document = useDraft((draft) => draft.document);
  const [item, path] = [switchedOf(document, thing), pathOfThing(document, thing)];
  return item && path && <Events thing={thing} item={item} path={[...path, "events"]} />;
}

function Events({ thing, item, path }: { thing: Thing; item: Switched; path: Path }) {
  const { edit } = useEditor().draft.getState();
  const { dt, steps } = useDraft((draft) => draft.document.simulation);
  const refusal = useRefusal(path);
  const adder = useSought<HTMLButtonElement>(`${pointerTo(path)}/-`);
  const change = (label: string, alter: (item: Switched) => unknown) =>
    edit(label, (document) => void alter(switchedOf(document, thing) as Switched));

  return (
    <Stack gap={6} role="group" aria-label="Switches">
      {item.events.map(({ step }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an event has only its place in the list
        <Group key={index} gap="xs" wrap="nowrap" align="start" grow preventGrowOverflow={false}>
          <NumberField path={[...path, index, "step"]} label={`Switch ${index + 1} at step`} />
          <StateField
            path={[...path, index]}
            item={item}
            label={`From ${formatSeconds(step * dt)}`}
          />
          <IconButton
            label={`Delete switch ${index + 1}`}
            flex="none"
            mt={26}
            whyNot={refusal}
            onClick={() => {
              change("Delete a switch", ({ events }) => events.splice(index, 1));
              adder.current?.focus();
            }}
          >
            <Trash2 />
          </IconButton>
        </Group>
      ))}
      <Group justify="space-between" gap="xs">
        <GuardedButton
          ref={adder}
          size="xs"
          variant="default"
          leftSection={<Plus />}
          whyNot={refusal}
          onClick={() => change("Add a switch", (now) => addSwitch(now, nextStep(now, steps)))}
        >
          Add a switch
        </GuardedButton>
        {item.events.length === 0 && (
          <Text size="xs" c="dimmed">
            It stays as it starts.
          </Text>
        )}
      </Group>
    </Stack>
  );
}

function StateField({ path, item, label }: { path: Path; item: Switched; label: string }) {
  const { key, on, off } = wordsFor(item);
  const { value, set, refusal, input } = useField<boolean>({
    path: [...path, key],
    label: "a switch",
  });
  return (
    <Explained whyNot={refusal}>
      <Select
        {...input}
        label={label}
        data={[on, off]}
        value={value ? on : off}
        onChange={(chosen) => set(chosen === on)}
      />
    </Explained>
  );
}
