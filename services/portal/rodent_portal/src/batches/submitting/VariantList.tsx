import { Group, Paper, Stack, TextInput } from "@mantine/core";
import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { freeId } from "@/document/things";
import { inWords } from "@/ui/format";
import { GuardedButton, IconButton } from "@/ui/guarded";
import { OverrideRow, PlaceSearch } from "./OverrideFields";
import { asText, type Place } from "./places";
import type { Variant } from "./variants";

interface VariantListProps<Item> {
  /** What each is called: "variant". */
  noun: string;
  variants: Item[];
  onChange: (variants: Item[]) => void;
  /** What a new one has, but for its key and name. */
  blank: Item;
  places: Place[];
  faultInName: (variant: Item, all: Item[]) => string | undefined;
  whyNotAdd?: string | false;
  whyNotRemove?: string | false;
  /** Further fields of each. */
  children?: (variant: Item, change: (part: Partial<Item>) => void) => ReactNode;
}

/** Named sets of overrides: a batch's variants, or a study's groups. */
export function VariantList<Item extends Variant>(props: VariantListProps<Item>) {
  const { noun, variants, onChange, blank, places, faultInName, children } = props;

  function add() {
    const name = freeId(
      variants.map(({ name }) => ({ id: name })),
      noun,
    );
    onChange([...variants, { ...blank, key: (variants.at(-1)?.key ?? 0) + 1, name }]);
  }

  return (
    <Stack gap="xs">
      {variants.map((variant, index) => {
        const { key, name, overrides } = variant;
        const change = (part: Partial<Variant> | Partial<Item>) =>
          onChange(variants.with(index, { ...variant, ...part }));
        return (
          <Paper key={key} p="sm" role="group" aria-label={`${inWords(noun)} ${index + 1}`}>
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
                  label={`Remove this ${noun}`}
                  whyNot={props.whyNotRemove}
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
              {children?.(variant, change)}
            </Stack>
          </Paper>
        );
      })}
      <GuardedButton
        whyNot={props.whyNotAdd}
        variant="default"
        size="xs"
        mr="auto"
        leftSection={<Plus />}
        onClick={add}
      >
        Add a {noun}
      </GuardedButton>
    </Stack>
  );
}
