import { Stack, Tooltip } from "@mantine/core";
import { VariationFields } from "@/baseline/fields";
import { parameterName } from "@/baseline/parameters";
import { schemaAt } from "@/document/schema";
import { STIMULUS_TYPES } from "@/fields/paint";
import { FitOfDraft } from "@/fits/FitOfDraft";
import { useDraft, useEditor } from "../../context";
import { ChoiceField, NumberField, SwitchField } from "../../fields/fields";
import { ModelFields } from "./ModelFields";
import { Note, Overrides, Pairs, Subheading } from "./parts";

const RESPONSE = ["controller", "stimulus_response"];

export function Behaviour() {
  const { reference } = useEditor();
  const { model, profile } = useDraft((draft) => draft.document.controller);
  return (
    <>
      <FitOfDraft />
      <ModelFields />
      {model && <Note>The model moves the rat in place of the baseline that is set below.</Note>}
      <ChoiceField path={["controller", "profile"]} label="Profile" />
      <Note>An empty field keeps the value that it shows in grey.</Note>
      <Pairs>
        {Object.entries(reference.profiles[profile] ?? {}).map(([name, usual]) => (
          <Parameter key={name} name={name} usual={usual} />
        ))}
      </Pairs>
      <Subheading>Variation between animals</Subheading>
      <Stack gap="xs" role="group" aria-label="Variation between animals">
        <VariationFields />
      </Stack>
      <Subheading>Stimulus response</Subheading>
      <SwitchField path={[...RESPONSE, "enabled"]} label="Responds to stimuli" />
      <Note>A positive preference approaches, and a negative one avoids.</Note>
      {STIMULUS_TYPES.map((type) => (
        <Stack key={type} gap={4} role="group" aria-label={`Response to ${type}`}>
          <Subheading>To {type}</Subheading>
          <Overrides path={[...RESPONSE, type]} usual={reference.reactions[type]} />
        </Stack>
      ))}
    </>
  );
}

function Parameter({ name, usual }: { name: string; usual: number }) {
  const { draft, reference } = useEditor();
  const path = ["controller", "parameters", name];
  const meaning = schemaAt(reference, draft.getState().document, path).description;
  return (
    <Tooltip label={meaning} position="left">
      <div>
        <NumberField
          path={path}
          label={parameterName(name)}
          unit={name.endsWith("_s") ? "s" : undefined}
          placeholder={String(usual)}
        />
      </div>
    </Tooltip>
  );
}
