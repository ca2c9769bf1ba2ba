import { Accordion, Group, Select, Stack } from "@mantine/core";
import { useState } from "react";
import { find } from "@/document/things";
import { STIMULUS_TYPES } from "@/fields/paint";
import { useDraft } from "../context";
import { shownSheet } from "../draft";
import { Workbench } from "../Workbench";
import { AddSource } from "./AddSource";
import { Stage } from "./Stage";
import { SECTIONS, useOpenSection } from "./sections";

const FIELD_CHOICES = [
  { value: "type", label: "Field: selected type" },
  { value: "source", label: "Field: selected source" },
  ...STIMULUS_TYPES.map((type) => ({ value: type, label: `Field: all ${type}` })),
  { value: "none", label: "No field" },
] as const;
type FieldChoice = (typeof FIELD_CHOICES)[number]["value"];

/** With no source selected, the first stands in. */
function useShown(choice: FieldChoice) {
  const source = useDraft((draft) => {
    const [sheet, [thing]] = [shownSheet(draft), draft.selection];
    return (thing?.kind === "source" && find(sheet, "source", thing.id)) || sheet.stimuli[0];
  });
  if (choice === "none") return undefined;
  if (choice === "type") return source && { type: source.type };
  if (choice === "source") return source && { type: source.type, id: source.id };
  return { type: choice };
}

export function SetupPage() {
  const [open, setOpen] = useOpenSection();
  const [choice, setChoice] = useState<FieldChoice>("type");
  const shown = useShown(choice);
  return (
    <Workbench
      tools={
        <Group px="md" py={8} gap={6}>
          {STIMULUS_TYPES.map((type) => (
            <AddSource key={type} type={type} />
          ))}
          <Select
            aria-label="Field shown"
            size="xs"
            w={168}
            ml="auto"
            data={FIELD_CHOICES}
            value={choice}
            onChange={(chosen) => setChoice(chosen as FieldChoice)}
          />
        </Group>
      }
      plan={<Stage shown={shown} picksRegions={open === "Regions"} />}
      panelLabel="Settings"
      panel={
        <Accordion value={open} onChange={setOpen} order={2} transitionDuration={0}>
          {SECTIONS.map(({ title, Icon, Content }) => (
            <Accordion.Item key={title} value={title}>
              <Accordion.Control
                icon={<Icon />}
                fz="sm"
                styles={{ label: { fontWeight: 600, paddingBlock: 9 } }}
              >
                {title}
              </Accordion.Control>
              <Accordion.Panel>
                <Stack gap="xs">{open === title && <Content />}</Stack>
              </Accordion.Panel>
            </Accordion.Item>
          ))}
        </Accordion>
      }
    />
  );
}
