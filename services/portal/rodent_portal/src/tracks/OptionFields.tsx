import { Divider, NativeSelect, SimpleGrid, Text, TextInput } from "@mantine/core";
import type { Document } from "@/api/types";
import { arenaId, arenaName, everyArena } from "@/document/arenas";
import { Alignment } from "./Alignment";
import { Amount, type FieldsProps } from "./inputs";

interface OptionFieldsProps extends FieldsProps {
  document: Document;
  arena: string;
  onArena: (id: string) => void;
}

const COLUMNS = { time_column: "Time", frame_column: "Frame", x_column: "x", y_column: "y" };

export function OptionFields({ document, arena, onArena, ...fields }: OptionFieldsProps) {
  const { preview, options, onChange } = fields;
  const contents = preview?.contents;
  const choice = (name: "animal" | "body_part", label: string, names: string[], usual = "") =>
    names.length > 1 && (
      <NativeSelect
        size="xs"
        label={label}
        data={[...(usual ? [] : [{ value: "", label: "Choose one" }]), ...names]}
        value={options[name] ?? usual}
        onChange={(event) => onChange({ [name]: event.target.value || undefined })}
      />
    );
  return (
    <>
      {document.arenas && (
        <NativeSelect
          size="xs"
          label="Arena"
          data={everyArena(document).map((one) => ({ value: arenaId(one), label: arenaName(one) }))}
          value={arena}
          onChange={(event) => onArena(event.target.value)}
        />
      )}
      {contents && (
        <>
          <SimpleGrid cols={2} spacing="xs">
            {choice("animal", "Animal", contents.animals)}
            {choice(
              "body_part",
              "Body part",
              contents.body_parts,
              contents.default_body_part ?? "",
            )}
            {(!contents.has_times || contents.format === "nwb") && (
              <Amount
                {...fields}
                name="fps"
                label="Frame rate (fps)"
                empty={contents.has_times ? "The file's" : "Needed"}
              />
            )}
          </SimpleGrid>
          <Divider label="Alignment" labelPosition="left" />
          <Alignment {...fields} contents={contents} />
          <Divider label="Cleaning" labelPosition="left" />
          <SimpleGrid cols={2} spacing="xs">
            {contents.has_likelihood && (
              <Amount {...fields} name="min_likelihood" label="Least likelihood" />
            )}
            <Amount {...fields} name="max_gap_s" label="Bridge gaps to (s)" />
            <Amount {...fields} name="smooth_s" label="Smoothing (s)" />
            <Amount {...fields} name="rate_hz" label="Resample (Hz)" empty="No" />
          </SimpleGrid>
        </>
      )}
      {(!contents || contents.format === "table") && (
        <details>
          <Text component="summary" size="xs" c="dimmed" style={{ cursor: "pointer" }}>
            Name a table's columns
          </Text>
          <SimpleGrid cols={2} spacing="xs" mt="xs">
            {Object.entries(COLUMNS).map(([name, label]) => (
              <TextInput
                key={name}
                size="xs"
                label={`${label} column`}
                onChange={(event) => onChange({ [name]: event.target.value || undefined })}
              />
            ))}
          </SimpleGrid>
        </details>
      )}
    </>
  );
}
