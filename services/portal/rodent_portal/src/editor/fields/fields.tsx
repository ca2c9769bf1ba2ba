import { MultiSelect, Select, SimpleGrid, Switch, Text, Textarea, TextInput } from "@mantine/core";
import type { Document, Point } from "@/api/types";
import { valueAt } from "@/document/paths";
import { inWords } from "@/ui/format";
import { Explained } from "@/ui/guarded";
import { readNumber, readScaled } from "./numbers";
import { type FieldProps, useField } from "./useField";
import { useTyped } from "./useTyped";

interface NumberProps extends FieldProps<number | null> {
  unit?: string;
  /** What an empty field means, where the schema allows one. */
  placeholder?: string;
  /** Shows a count in another unit, of which each one counted is this much. */
  scale?: number;
  /** Refuses an empty field, though the schema allows one. */
  required?: boolean;
}

export function NumberField({ unit, placeholder, scale, required, ...props }: NumberProps) {
  const field = useField(props);
  const { refusal, input } = field;
  const schema = required ? { ...field.schema, nullable: false } : field.schema;
  const value = field.value ?? null;
  const typed = useTyped({ ...field, value }, (text) =>
    scale ? readScaled(text, schema, scale) : readNumber(text, schema),
  );
  const shown = scale && value ? Number((value * scale).toPrecision(12)) : value;
  return (
    <Explained whyNot={refusal}>
      <TextInput
        {...input}
        inputMode="decimal"
        value={typed.text ?? String(shown ?? "")}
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

interface TextProps extends FieldProps<string | null> {
  placeholder?: string;
  /** What else is wrong with a text, if anything. */
  faultOf?: (text: string) => string | undefined;
}

export function TextField({ placeholder, faultOf, ...props }: TextProps) {
  const field = useField(props);
  const { value, refusal, schema, input } = field;
  const typed = useTyped(field, (text) => {
    if (text === "" && schema.nullable) return { value: null };
    const fits = new RegExp(schema.pattern ?? "").test(text);
    const fault = fits ? faultOf?.(text) : "Use letters, digits, _ and -.";
    return fault ? { fault } : { value: text };
  });
  return (
    <Explained whyNot={refusal}>
      <TextInput
        {...input}
        value={typed.text ?? value ?? ""}
        error={typed.fault}
        placeholder={placeholder}
        maxLength={schema.maxLength}
        onChange={(event) => typed.take(event.target.value)}
      />
    </Explained>
  );
}

export function LongTextField(props: FieldProps<string>) {
  const { value, set, refusal, schema, input } = useField<string, HTMLTextAreaElement>(props);
  return (
    <Explained whyNot={refusal}>
      <Textarea
        {...input}
        rows={3}
        resize="vertical"
        value={value}
        maxLength={schema.maxLength}
        onChange={(event) => set(event.target.value, { typing: true })}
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
  choices?: { value: string; label: string; disabled?: boolean }[];
  /** The name of choosing nothing, where the schema allows that. */
  none?: string;
  /** Shown for a value that is not among the choices. */
  placeholder?: string;
}

export function ChoiceField({ choices, none = "None", placeholder, ...props }: ChoiceProps) {
  const { value, set, refusal, schema, input } = useField(props);
  const offered =
    choices ?? schema.enum?.map((name) => ({ value: name, label: inWords(name) })) ?? [];
  return (
    <Explained whyNot={refusal}>
      <Select
        {...input}
        data={schema.nullable ? [{ value: "", label: none }, ...offered] : offered}
        placeholder={placeholder}
        value={value ?? ""}
        onChange={(chosen) => set(chosen || null)}
      />
    </Explained>
  );
}

interface ChoicesProps extends FieldProps<string[]> {
  choices: { value: string; label: string }[];
  /** What choosing nothing means, where the schema allows that. */
  none?: string;
}

/** Where the schema asks for one at least, the last stays until another is chosen. */
export function ChoicesField({ choices, none, ...props }: ChoicesProps) {
  const { value, set, refusal, schema, input } = useField(props);
  return (
    <Explained whyNot={refusal}>
      <MultiSelect
        {...input}
        searchable
        data={choices}
        value={[...new Set(value)]}
        placeholder={value.length === 0 ? none : undefined}
        onChange={(chosen) => chosen.length >= (schema.minItems ?? 0) && set(chosen)}
      />
    </Explained>
  );
}
