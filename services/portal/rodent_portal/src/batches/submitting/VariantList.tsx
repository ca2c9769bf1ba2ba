import { Button, Group, Paper, Stack, Text, TextInput } from "@mantine/core";
import { Plus, Trash2 } from "lucide-react";
import { useMemo } from "react";
import { freeId } from "@/document/things";
import { useDraft, useEditor } from "@/editor/context";
import { IconButton } from "@/ui/guarded";
import { OverrideRow, PlaceSearch } from "./OverrideFields";
import { asText, placesIn } from "./places";
import { faultInName, type Variant } from "./variants";

interface VariantListProps {
  variants: Variant[];
  onChange: (variants: Variant[]) => void;
}

export function VariantList({ variants, onChange }: VariantListProps) {
  const { reference } = useEditor();
  const document = useDraft((draft) => draft.saved.document);
  const places = useMemo(() => placesIn(reference, document), [reference, document]);

  function add() {
    const name = freeId(
      variants.map(({ name }) => ({ id: name })),
      "variant",
    );
    onChange([...variants, { key: (variants.at(-1)?.key ?? 0) + 1, name, overrides: [] }]);
  }

  return (
    <Stack gap="xs">
      <div>
        <Text size="sm" fw={600}>
          Variants
        </Text>
        <Text size="xs" c="dimmed">
          Each is run with every seed. One that changes nothing is the experiment as saved.
        </Text>
      </div>
      {variants.map((variant, index) => {
        const { key, name, overrides } = variant;
        const change = (part: Partial<Variant>) =>
          onChange(variants.with(index, { ...variant, ...part }));
        return (
          <Paper key={key} p="sm" role="group" aria-label={`Variant ${index + 1}`}>
            <Stack gap="xs">
              <Group gap="xs" align="flex-start" wrap="nowrap">
                <TextInput
                  size="xs"
                  label="Name"
                  w={170}
                  maxLength={100}
                  value={name}
                  error={faultInName(variant, variants)}
                  onChange={(event) => change({ name: event.target.value })}
                />
                <Stack flex={1}>
                  <PlaceSearch
                    places={places.filter(
                      (place) => !overrides.some((made) => made.place.name === place.name),
                    )}
                    onChoose={(place) =>
                      change({ overrides: [...overrides, { place, text: asText(place.value) }] })
                    }
                  />
                </Stack>
                <IconButton
                  mt={25}
                  label="Remove this variant"
                  onClick={() => onChange(variants.toSpliced(index, 1))}
                >
                  <Trash2 />
                </IconButton>
              </Group>
              {overrides.map((override, row) => (
                <OverrideRow
                  key={override.place.name}
                  override={override}
                  onChange={(text) =>
                    change({ overrides: overrides.with(row, { ...override, text }) })
                  }
                  onRemove={() => change({ overrides: overrides.toSpliced(row, 1) })}
                />
              ))}
            </Stack>
          </Paper>
        );
      })}
      <Button variant="default" size="xs" mr="auto" leftSection={<Plus />} onClick={add}>
        Add a variant
      </Button>
    </Stack>
  );
}
