import { Select, SimpleGrid, Switch, Text, TextInput } from "@mantine/core";
import type { Document, Point } from "@/api/types";
import { valueAt } from "@/document/paths";
import { inWords } from "@/ui/format";
import { Explained } from "@/ui/guarded";
import { readNumber } from "./numbers";
import { type FieldProps, useField } from "./useField";
import { useTyped } from "./useTyped";

/** `placeholder` says what an empty field means, where the schema allows one. */
export function NumberField({
  unit,
  placeholder,
  ...props
}: FieldProps<number | null> & { unit?: string; placeholder?: string }) {
  const field = useField(props);
  const { refusal, schema, input } = field;
  const typed = useTyped({ ...field, value: field.value ?? null }, (text) =>
    readNumber(text, schema),
  );
  return (
    <Explained whyNot={refusal}>
      <TextInput
        {...input}
        inputMode="decimal"
        value={typed.text ?? String(field.value ?? "")}
        error={typed.fault}
        placeholder={placeholder}
        rightSection={
          unit && (
            <Text size="xs" c="dimmed">
              {unit}
            </Text>
          )
        }
        rightSectionWidth={unit && 14 + 7 * unit.length}
        rightSectionPointerEvents="none"
        onChange={(event) => typed.take(event.target.value)}
        onBlur={() => {
          typed.leave();
          input.onBlur();
        }}
      />
    </Explained>
  );
}

export function PointField({ path, label, write }: FieldProps<Point>) {
  const writeAxis = (axis: number) => (document: Document, value: number | null) =>
    write?.(document, (valueAt(document, path) as Point).with(axis, value as number) as Point);
  return (
    <SimpleGrid cols={2} spacing="xs">
      {["x", "z"].map((name, axis) => (
        <NumberField
          key={name}
          path={[...path, axis]}
          label={`${label} ${name}`}
          unit="cm"
          write={write && writeAxis(axis)}
        />
      ))}
    </SimpleGrid>
  );
}

export function TextField({
  placeholder,
  ...props
}: FieldProps<string | null> & { placeholder?: string }) {
  const { value, set, refusal, schema, input } = useField(props);
  return (
    <Explained whyNot={refusal}>
      <TextInput
        {...input}
        value={value ?? ""}
        placeholder={placeholder}
        maxLength={schema.maxLength}
        onChange={({ target }) =>
          set(target.value || (schema.nullable ? null : ""), { typing: true })
        }
      />
    </Explained>
  );
}

export function SwitchField(props: FieldProps<boolean>) {
  const { value, set, refusal, input } = useField(props);
  return (
    <Explained whyNot={refusal}>
      <Switch {...input} checked={value} onChange={(event) => set(event.target.checked)} />
    </Explained>
  );
}

interface ChoiceProps extends FieldProps<string | null> {
  /** The schema's own by default. */
  choices?: { value: string; label: string }[];
  /** The name of choosing nothing, where the schema allows that. */
  none?: string;
}

export function ChoiceField({ choices, none = "None", ...props }: ChoiceProps) {
  const { value, set, refusal, schema, input } = useField(props);
  const offered =
    choices ?? schema.enum?.map((name) => ({ value: name, label: inWords(name) })) ?? [];
  return (
    <Explained whyNot={refusal}>
      <Select
        {...input}
        data={schema.nullable ? [{ value: "", label: none }, ...offered] : offered}
        value={value ?? ""}
        onChange={(chosen) => set(chosen || null)}
      />
    </Explained>
  );
}
