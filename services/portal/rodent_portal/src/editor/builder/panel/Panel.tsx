import { Group, Stack, TextInput } from "@mantine/core";
import { Search } from "lucide-react";
import { useEffect, useState } from "react";
import { pathOf, pointerTo } from "@/document/paths";
import { isBuilt, isSame, thingAt } from "@/document/things";
import { useDraft, useEditor } from "../../context";
import { AddMenu } from "./AddMenu";
import { Inspector } from "./Inspector";
import { ObjectList } from "./ObjectList";
import classes from "./Panel.module.css";

export function Panel() {
  const [filter, setFilter] = useState("");
  useSoughtShown();
  return (
    <div className={classes.panel}>
      <div className={classes.objects}>
        <Group p="xs" gap="xs" wrap="nowrap">
          <TextInput
            type="search"
            size="xs"
            flex={1}
            aria-label="Find an object"
            placeholder="Find an object"
            leftSection={<Search />}
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
          <AddMenu />
        </Group>
        <ObjectList filter={filter} />
      </div>
      {/* Its fields may all be disabled, and it must still scroll by keyboard. */}
      <Stack
        gap="xs"
        p="sm"
        className={classes.fields}
        tabIndex={0}
        role="group"
        aria-label="Properties"
      >
        <Inspector />
      </Stack>
    </div>
  );
}

/** If no field has answered for a sought pointer, shows its object, and then seeks what holds it. */
function useSoughtShown() {
  const { draft } = useEditor();
  const sought = useDraft((now) => now.sought);
  const selection = useDraft((now) => now.selection);
  useEffect(() => {
    if (!sought || !isBuilt(pathOf(sought)) || draft.getState().sought !== sought) return;
    const path = pathOf(sought);
    const thing = thingAt(draft.getState().document, path);
    const isShown = thing
      ? selection.length === 1 && selection.some((other) => isSame(other, thing))
      : selection.length === 0;
    if (!isShown) draft.setState({ selection: thing ? [thing] : [] });
    else draft.setState({ sought: pointerTo(path.slice(0, -1)) || undefined });
  }, [draft, sought, selection]);
}
