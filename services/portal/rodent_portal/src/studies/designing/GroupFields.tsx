import { Group, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { dequal } from "dequal";
import { produce } from "immer";
import { X } from "lucide-react";
import type { Document } from "@/api/types";
import { isOfTreatment, withTreatment } from "@/baseline/effects";
import { EffectFields } from "@/baseline/fields";
import { faultIn } from "@/batches/submitting/readings";
import { withDefaults } from "@/document/schema";
import { useDraft, useEditor } from "@/editor/context";
import { ChoiceField } from "@/editor/fields/fields";
import { placeInWords, Value } from "@/editor/history/Differences";
import { IconButton } from "@/ui/guarded";
import { type GroupForm, readTyped } from "./form";
import { InCopy } from "./InCopy";

interface GroupFieldsProps {
  group: GroupForm;
  /** The study's own number of animals. */
  usual: string;
  onChange: (part: Partial<GroupForm>) => void;
}

export function GroupFields({ group, usual, onChange }: GroupFieldsProps) {
  const { reference } = useEditor();
  const base = useDraft((draft) => draft.saved.document);
  const others = Object.entries(group.given).filter(([name]) => !isOfTreatment(name));
  const treated = produce(withTreatment(base, group.given), ({ treatment }) => {
    if (treatment.effect) treatment.effect = withDefaults(reference, "Effect", treatment.effect);
  });

  function treat({ treatment: { condition, effect = null } }: Document) {
    const given = Object.fromEntries(others);
    if (condition !== base.treatment.condition) given["treatment.condition"] = condition;
    if (condition === "medicine" && !dequal(effect, base.treatment.effect ?? null))
      given["treatment.effect"] = effect;
    onChange({ given });
  }

  return (
    <InCopy document={treated} onChange={treat}>
      {others.map(([name, value]) => (
        <Group key={name} gap="xs" wrap="nowrap">
          <Text size="sm" flex={1}>
            {placeInWords(name)}: <Value of={value} />
          </Text>
          <IconButton
            label={`Leave ${placeInWords(name)} as it is`}
            onClick={() => {
              const { [name]: _, ...given } = group.given;
              onChange({ given });
            }}
          >
            <X />
          </IconButton>
        </Group>
      ))}
      <SimpleGrid cols={2} spacing="xs">
        <ChoiceField path={["treatment", "condition"]} label="Treatment" />
        <TextInput
          size="xs"
          label="Animals"
          inputMode="numeric"
          placeholder={usual}
          value={group.animals}
          error={faultIn(readTyped(reference.study_schema, "animals", group.animals))}
          onChange={(event) => onChange({ animals: event.target.value })}
        />
      </SimpleGrid>
      <Medicine />
    </InCopy>
  );
}

function Medicine() {
  return (
    useDraft(({ document }) => document.treatment.condition === "medicine") && (
      <Stack gap="xs" role="group" aria-label="Assumed effect">
        <EffectFields />
      </Stack>
    )
  );
}
