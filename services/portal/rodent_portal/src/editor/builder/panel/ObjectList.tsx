import { Text } from "@mantine/core";
import { type KeyboardEvent, useEffect, useId, useMemo, useRef, useState } from "react";
import { pointerTo } from "@/document/paths";
import { isSame, pathOfThing, type Thing } from "@/document/things";
import { useDraft, useEditor, useSheet } from "../../context";
import { idsByKind } from "../operations/members";
import { toggled } from "../stage/selecting";
import classes from "./Panel.module.css";
import { rowsOf } from "./rows";

const ROW_PIXELS = 28;
const ROWS_IN_SIGHT = 6;
const ROWS_BEYOND = 8;

type Modifiers = { shiftKey: boolean; ctrlKey: boolean; metaKey: boolean };

/** Only the rows near the window are in the page, so thousands of objects cost no more than ten. */
export function ObjectList({ filter }: { filter: string }) {
  const { draft } = useEditor();
  const sheet = useSheet();
  const selection = useDraft((now) => now.selection);
  const rows = useMemo(() => rowsOf(sheet, filter), [sheet, filter]);
  const chosen = useMemo(() => idsByKind(selection), [selection]);
  const [scrolled, setScrolled] = useState(0);
  const [cursor, setCursor] = useState<{ index: number; selection: Thing[] }>();
  const list = useRef<HTMLDivElement>(null);
  const id = useId();

  const [lead] = selection;
  const anchor = lead ? rows.findIndex(({ thing }) => isSame(thing, lead)) : -1;
  // The cursor follows a selection that was made elsewhere.
  const active = Math.min(cursor?.selection === selection ? cursor.index : anchor, rows.length - 1);

  useEffect(() => {
    if (!list.current || active < 0) return;
    const highest = (active + 1 - ROWS_IN_SIGHT) * ROW_PIXELS;
    list.current.scrollTop = Math.min(
      Math.max(list.current.scrollTop, highest),
      active * ROW_PIXELS,
    );
  }, [active]);

  function choose(index: number, { shiftKey, ctrlKey, metaKey }: Modifiers) {
    const thing = rows[index]?.thing;
    if (!thing) return;
    const run = rows
      .slice(Math.min(anchor, index), Math.max(anchor, index) + 1)
      .map((row) => row.thing);
    let next = ctrlKey || metaKey ? toggled(selection, thing) : [thing];
    if (shiftKey && anchor >= 0) next = index < anchor ? run.reverse() : run;
    draft.getState().select(next);
    setCursor({ index, selection: next });
  }

  function onKeyDown(event: KeyboardEvent) {
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: ROWS_IN_SIGHT,
      PageUp: -ROWS_IN_SIGHT,
      End: rows.length,
      Home: -rows.length,
    };
    const step = steps[event.key];
    const { document, arena } = draft.getState();
    const path = lead && pathOfThing(document, lead, arena);
    if (step) {
      const index = Math.min(Math.max(active + step, 0), rows.length - 1);
      if (event.ctrlKey || event.metaKey) setCursor({ index, selection });
      else choose(index, event);
    } else if (event.key === " ")
      choose(active, { shiftKey: false, ctrlKey: true, metaKey: false });
    else if (event.key === "Enter" && path) draft.setState({ sought: pointerTo(path) });
    else return;
    event.preventDefault();
  }

  const height = ROWS_IN_SIGHT * ROW_PIXELS;
  if (rows.length === 0) {
    return (
      <Text h={height} p="md" size="sm" c="dimmed" ta="center">
        {filter ? "No object matches." : "This arena is empty."}
      </Text>
    );
  }
  const top = Math.min(Math.floor(scrolled / ROW_PIXELS), rows.length);
  const first = Math.max(top - ROWS_BEYOND, 0);
  const near = [...rows.keys()].slice(first, top + ROWS_IN_SIGHT + ROWS_BEYOND);
  const drawn = active < 0 || near.includes(active) ? near : [...near, active];
  return (
    <div
      ref={list}
      role="listbox"
      aria-label="Objects"
      aria-multiselectable
      aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
      tabIndex={0}
      className={classes.list}
      style={{ height }}
      onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: rows.length * ROW_PIXELS }} />
      {drawn.map((index) => {
        const { thing, name, note, icon: Icon } = rows[index] as (typeof rows)[number];
        return (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list has the focus and the keys
          <div
            key={index}
            id={`${id}-${index}`}
            role="option"
            aria-selected={chosen[thing.kind].has(thing.id)}
            aria-posinset={index + 1}
            aria-setsize={rows.length}
            data-active={index === active || undefined}
            className={classes.row}
            style={{ top: index * ROW_PIXELS, height: ROW_PIXELS }}
            onClick={(event) => choose(index, event)}
          >
            <Icon />
            <span className={classes.name}>{name}</span> <span>{note}</span>
          </div>
        );
      })}
    </div>
  );
}
