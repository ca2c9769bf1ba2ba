import { MultiSelect, Select, SimpleGrid, Stack, Switch, Textarea, TextInput } from "@mantine/core";
import { VariationFields } from "@/baseline/fields";
import { spreadsInWords } from "@/baseline/parameters";
import { asText, type Place } from "@/batches/submitting/places";
import { faultIn } from "@/batches/submitting/readings";
import { VariantList } from "@/batches/submitting/VariantList";
import { schemaIn } from "@/document/schema";
import { nameOf } from "@/document/things";
import { useDraft, useEditor } from "@/editor/context";
import { Note } from "@/editor/setup/sections/parts";
import { Section } from "@/ui/Section";
import { CORRECTIONS } from "../words";
import {
  BLANK_GROUP,
  controlOf,
  faultInGroupName,
  NUMBERS,
  type NumberName,
  readTyped,
  type StudyForm,
} from "./form";
import { GroupFields } from "./GroupFields";
import { InCopy } from "./InCopy";

export interface FormProps {
  form: StudyForm;
  change: (part: Partial<StudyForm>) => void;
}

const BELOW: ("label" | "input" | "description" | "error")[] = [
  "label",
  "input",
  "description",
  "error",
];

function useSchema() {
  const { study_schema } = useEditor().reference;
  return (...path: string[]) => schemaIn(study_schema, path);
}

function Typed({ form, change, name, about }: FormProps & { name: NumberName; about?: string }) {
  const { study_schema } = useEditor().reference;
  const [{ label, path }, text] = [NUMBERS[name], form.numbers[name]];
  return (
    <TextInput
      size="xs"
      label={label}
      description={about}
      inputWrapperOrder={BELOW}
      placeholder={asText(schemaIn(study_schema, path).default) || "Automatic"}
      value={text}
      error={faultIn(readTyped(study_schema, name, text))}
      onChange={({ target }) => change({ numbers: { ...form.numbers, [name]: target.value } })}
    />
  );
}

export function About({ form, change }: FormProps) {
  const schemaOf = useSchema();
  const readouts = useDraft((draft) => draft.saved.document.readouts) ?? [];
  return (
    <Section title="New study" description="An empty field keeps the value that it shows in grey.">
      <SimpleGrid cols={2} spacing="xs">
        <TextInput
          size="xs"
          label="Name of the study"
          placeholder={asText(schemaOf("name").default)}
          maxLength={schemaOf("name").maxLength}
          value={form.name}
          onChange={({ target }) => change({ name: target.value })}
        />
        <Typed form={form} change={change} name="animals" />
      </SimpleGrid>
      <MultiSelect
        size="xs"
        label="Read-outs of interest"
        searchable
        nothingFoundMessage="Read-outs are added in Set-up."
        placeholder={form.readouts.length === 0 ? "All of the experiment’s" : undefined}
        data={readouts.map((readout) => ({ value: readout.id, label: nameOf(readout) }))}
        value={form.readouts}
        onChange={(readouts) => change({ readouts })}
      />
      <Textarea
        size="xs"
        label="Notes for the report"
        rows={2}
        resize="vertical"
        maxLength={schemaOf("notes").maxLength}
        value={form.notes}
        onChange={({ target }) => change({ notes: target.value })}
      />
    </Section>
  );
}

export function Groups({ form, change, places }: FormProps & { places: Place[] }) {
  const schemaOf = useSchema();
  const { minItems = 0, maxItems = Infinity } = schemaOf("groups");
  const usual = form.numbers.animals || asText(schemaOf("animals").default);
  return (
    <Section
      title="Groups"
      description="Each is the experiment with some changes, and is compared with the control."
      actions={
        <Select
          size="xs"
          label="Control"
          w={170}
          data={form.groups.map(({ key, name }) => ({ value: String(key), label: name }))}
          value={String(controlOf(form)?.key)}
          onChange={(key) => change({ control: Number(key) })}
        />
      }
    >
      <VariantList
        noun="group"
        variants={form.groups}
        onChange={(groups) => change({ groups, control: controlOf({ ...form, groups })?.key })}
        blank={BLANK_GROUP}
        places={places}
        faultInName={faultInGroupName}
        whyNotAdd={form.groups.length >= maxItems && `A study has at most ${maxItems} groups.`}
        whyNotRemove={form.groups.length <= minItems && `A study needs ${minItems} groups.`}
      >
        {(group, onChange) => <GroupFields group={group} usual={usual} onChange={onChange} />}
      </VariantList>
    </Section>
  );
}

export function Variation({ form: { variation }, change }: FormProps) {
  const { default_variation } = useEditor().reference;
  const base = useDraft((draft) => draft.saved.document);
  const own = base.controller.variation;
  return (
    <Section
      title="Variation between animals"
      description="The animals needed depend strongly on it."
    >
      <Stack gap="xs">
        <Switch
          size="xs"
          label="Set it for this study"
          checked={variation !== null}
          onChange={({ target }) =>
            change({ variation: target.checked ? (own ?? default_variation) : null })
          }
        />

        {variation ? (
          <InCopy
            waived="rodent"
            document={{ ...base, controller: { ...base.controller, variation } }}
            onChange={({ controller }) => change({ variation: controller.variation })}
          >
            <VariationFields mayBeEmpty />
          </InCopy>
        ) : (
          <Note>
            {own
              ? `The experiment’s own is used: ${spreadsInWords(own) || "none, so animals differ only by chance"}.`
              : `The experiment has none, so round figures are assumed, which were measured in no animals: ${spreadsInWords(default_variation)}. A fit to three tracks or more estimates it.`}
          </Note>
        )}
      </Stack>
    </Section>
  );
}

export function Power(props: FormProps) {
  const { form, change } = props;
  return (
    <Section
      title="Power"
      description="The chance to detect each difference is estimated from many simulated studies."
    >
      <SimpleGrid cols={{ base: 2, sm: 3 }} spacing="xs">
        <Typed {...props} name="alpha" about="Two-sided" />
        <Typed {...props} name="target" about="As a share" />
        <Select
          size="xs"
          label="Divide alpha among"
          description="Bonferroni’s correction"
          inputWrapperOrder={BELOW}
          data={Object.entries(CORRECTIONS).map(([value, label]) => ({ value, label }))}
          value={form.correction}
          onChange={(chosen) => change({ correction: chosen as StudyForm["correction"] })}
        />
        <Typed {...props} name="replicates" about="Simulated studies at each size" />
        <Typed {...props} name="pool" about="Simulated animals a group" />
        <Typed {...props} name="seed" />
      </SimpleGrid>
      <Typed {...props} name="sizes" />
    </Section>
  );
}
