import { Group, Select, Text } from "@mantine/core";
import { X } from "lucide-react";
import type { Document } from "@/api/types";
import { type Path, valueAt } from "@/document/paths";
import { schemaAt } from "@/document/schema";
import { useDraft, useEditor } from "@/editor/context";
import { NumberField } from "@/editor/fields/fields";
import { useField } from "@/editor/fields/useField";
import { Pairs } from "@/editor/setup/sections/parts";
import { Explained, IconButton } from "@/ui/guarded";
import { parameterName } from "./parameters";

type Numbers = Record<string, number>;
const PARAMETERS = ["controller", "parameters"];

interface ByParameterProps {
  path: Path;
  /** What each number is: "factor". */
  noun: string;
  adding: string;
  unit?: string;
  /** The number with which a parameter is added. */
  first: number;
  /** Sets them all, after one was added or removed. */
  write: (document: Document, numbers: Numbers) => void;
}

/** A number for any of the baseline's parameters. */
export function ByParameter({ path, noun, adding, unit, first, write }: ByParameterProps) {
  const { reference } = useEditor();
  const document = useDraft((draft) => draft.document);
  const { set, refusal, input } = useField<Numbers>({ path, label: `the ${noun}s`, write });
  const numbers = (valueAt(document, path) ?? {}) as Numbers;
  const all = schemaAt(reference, document, PARAMETERS).properties ?? {};

  function remove(name: string) {
    const { [name]: _, ...rest } = numbers;
    set(rest);
    input.ref.current?.focus();
  }

  return (
    <>
      {Object.keys(numbers).length > 0 && (
        <Pairs>
          {Object.keys(numbers).map((name) => (
            <Group key={name} gap={2} wrap="nowrap" align="flex-start">
              <div style={{ flex: 1, minWidth: 0 }}>
                <NumberField path={[...path, name]} label={parameterName(name)} unit={unit} />
              </div>
              <IconButton
                mt={25}
                label={`Remove the ${noun} of ${parameterName(name).toLowerCase()}`}
                whyNot={refusal}
                onClick={() => remove(name)}
              >
                <X />
              </IconButton>
            </Group>
          ))}
        </Pairs>
      )}
      <Explained whyNot={refusal}>
        <Select
          {...input}
          label={adding}
          placeholder="Choose a parameter"
          data={Object.keys(all)
            .filter((name) => !(name in numbers))
            .map((value) => ({ value, label: parameterName(value) }))}
          renderOption={({ option: { value, label } }) => (
            <div>
              {label}
              <Text size="xs" c="dimmed">
                {all[value]?.description}
              </Text>
            </div>
          )}
          value={null}
          onChange={(name) => name && set({ ...numbers, [name]: first })}
        />
      </Explained>
    </>
  );
}
