import { Grid, Select, Text, TextInput } from "@mantine/core";
import { X } from "lucide-react";
import { useState } from "react";
import { whyNot } from "@/api/access";
import { needsAt } from "@/document/schema";
import { useDraft, useEditor } from "@/editor/context";
import { inWords } from "@/ui/format";
import { IconButton } from "@/ui/guarded";
import { asText, type Place, readValue } from "./places";
import { faultIn } from "./readings";
import type { Override } from "./variants";

const MOST_OFFERED = 200;
const NOT_SET = "Not set";
const YES_OR_NO = [
  { value: "true", label: "Yes" },
  { value: "false", label: "No" },
];

export function PlaceSearch({
  places,
  onChoose,
}: {
  places: Place[];
  onChoose: (place: Place) => void;
}) {
  const { project, reference } = useEditor();
  const document = useDraft((draft) => draft.saved.document);
  const [search, setSearch] = useState("");
  // Every variant has such a list, and drawing them all at each keystroke is slow.
  const [isOpen, setOpen] = useState(false);
  const terms = search.toLowerCase().split(/\s+/);
  const offered = new Map(
    (isOpen ? places : [])
      .filter(({ name, words }) =>
        terms.every((term) => `${name} ${words}`.toLowerCase().includes(term)),
      )
      .slice(0, MOST_OFFERED)
      .map((place) => [place.name, place]),
  );
  const placeOf = (name: string) => offered.get(name) as Place;
  const refusal = (name: string) =>
    whyNot(project, ...needsAt(reference, document, placeOf(name).path));
  return (
    <Select
      size="xs"
      label="Change a value"
      placeholder="Search, as in “door open” or “intensity”"
      searchable
      nothingFoundMessage="The experiment has no such value."
      dropdownOpened={isOpen}
      onDropdownOpen={() => setOpen(true)}
      onDropdownClose={() => setOpen(false)}
      searchValue={search}
      onSearchChange={setSearch}
      filter={({ options }) => options}
      data={[...offered.keys()].map((value) => ({ value, label: "", disabled: !!refusal(value) }))}
      renderOption={({ option: { value } }) => (
        <div>
          {placeOf(value).words}
          <Text size="xs" c="dimmed">
            {refusal(value) ?? value}
          </Text>
        </div>
      )}
      value={null}
      onChange={(name) => name && onChoose(placeOf(name))}
    />
  );
}

interface OverrideRowProps {
  override: Override;
  onChange: (text: string) => void;
  onRemove: () => void;
}

export function OverrideRow({ override: { place, text }, onChange, onRemove }: OverrideRowProps) {
  const { schema, words } = place;
  const choices =
    schema.type === "boolean"
      ? YES_OR_NO
      : schema.enum?.map((value) => ({ value, label: inWords(value) }));
  const present = asText(place.value);
  const input = { size: "xs", "aria-label": words, value: text } as const;
  return (
    <Grid align="center" gap="xs">
      <Grid.Col span="auto" style={{ overflowWrap: "anywhere" }}>
        <Text size="sm">{words}</Text>
        <Text size="xs" c="dimmed">
          In the experiment:{" "}
          {choices?.find(({ value }) => value === present)?.label ?? (present || NOT_SET)}
        </Text>
      </Grid.Col>
      <Grid.Col span={4}>
        {choices ? (
          <Select
            {...input}
            data={schema.nullable ? [{ value: "", label: NOT_SET }, ...choices] : choices}
            onChange={(chosen) => onChange(chosen ?? "")}
          />
        ) : (
          <TextInput
            {...input}
            placeholder={schema.nullable ? NOT_SET : undefined}
            error={faultIn(readValue(schema, text))}
            onChange={(event) => onChange(event.target.value)}
          />
        )}
      </Grid.Col>
      <Grid.Col span="content">
        <IconButton label={`Leave ${words} as it is`} onClick={onRemove}>
          <X />
        </IconButton>
      </Grid.Col>
    </Grid>
  );
}
