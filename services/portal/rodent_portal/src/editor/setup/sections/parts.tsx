import { NavLink, Paper, SimpleGrid, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import type { Path } from "@/document/paths";
import { type ListedKind, nameOf, pathOfThing, type Thing } from "@/document/things";
import { inWords } from "@/ui/format";
import { useDraft, useEditor } from "../../context";
import { NumberField } from "../../fields/fields";
import classes from "../Setup.module.css";

export function Note({ children }: { children: ReactNode }) {
  return (
    <Text size="xs" c="dimmed">
      {children}
    </Text>
  );
}

export function Subheading({ children }: { children: ReactNode }) {
  return (
    <Title order={3} fz="sm" mt="xs">
      {children}
    </Title>
  );
}

export function Pairs({ children }: { children: ReactNode }) {
  return (
    <SimpleGrid cols={2} spacing="xs" verticalSpacing="xs">
      {children}
    </SimpleGrid>
  );
}

/** A field for each of some usual values, which shows that value while it is empty. */
export function Overrides({ path, usual = {} }: { path: Path; usual?: Record<string, number> }) {
  return (
    <Pairs>
      {Object.entries(usual).map(([name, value]) => (
        <NumberField
          key={name}
          path={[...path, name]}
          label={inWords(name)}
          placeholder={String(value)}
        />
      ))}
    </Pairs>
  );
}

interface ChoicesProps<Item> {
  items: Item[];
  chosen: Item;
  icon?: (item: Item, index: number) => ReactNode;
  detail: (item: Item) => string;
  onChoose: (item: Item) => void;
}

/** Scrolls the list alone, and not the panel around it. */
function bringIntoList(row: HTMLElement | null) {
  const list = row?.parentElement;
  if (!list) return;
  const [inner, outer] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollTop += Math.max(inner.bottom - outer.bottom, 0) + Math.min(inner.top - outer.top, 0);
}

export function Choices<Item extends { id: string; label: string }>(props: ChoicesProps<Item>) {
  const { items, chosen, icon, detail, onChoose } = props;
  return (
    <Paper className={classes.choices}>
      {items.map((item, index) => (
        <NavLink
          // biome-ignore lint/suspicious/noArrayIndexKey: a draft may have the same id twice
          key={index}
          component="button"
          ref={item === chosen ? bringIntoList : undefined}
          py={3}
          noWrap
          label={nameOf(item)}
          leftSection={icon?.(item, index)}
          rightSection={
            <Text span size="xs" style={{ whiteSpace: "nowrap" }}>
              {detail(item)}
            </Text>
          }
          active={item === chosen}
          aria-pressed={item === chosen}
          onClick={() => onChoose(item)}
        />
      ))}
    </Paper>
  );
}

interface ChooserProps<Item> extends Pick<ChoicesProps<Item>, "items" | "icon" | "detail"> {
  kind: ListedKind;
  empty: string;
  /** The fields of the one that is selected, or else of the first. */
  children: (item: Item, path: Path, thing: Thing) => ReactNode;
}

export function Chooser<Item extends { id: string; label: string }>(props: ChooserProps<Item>) {
  const { kind, items, empty, icon, detail, children } = props;
  const { select } = useEditor().draft.getState();
  const { document, selection } = useDraft((draft) => draft);
  const chosen =
    items.find(({ id }) => selection[0]?.kind === kind && selection[0].id === id) ?? items[0];
  if (!chosen) return <Note>{empty}</Note>;
  const thing = { kind, id: chosen.id };
  return (
    <>
      <Choices
        items={items}
        chosen={chosen}
        icon={icon}
        detail={detail}
        onChoose={({ id }) => select([{ kind, id }])}
      />
      {children(chosen, pathOfThing(document, thing) as Path, thing)}
    </>
  );
}
