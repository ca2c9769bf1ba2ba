import { Divider, Group, Select, Text } from "@mantine/core";
import { CopyPlus, Grid3x3, Keyboard, Magnet, RotateCw, Trash2 } from "lucide-react";
import { useMemo } from "react";
import { nounOf } from "@/document/things";
import { inWords } from "@/ui/format";
import { IconButton } from "@/ui/guarded";
import { useDraft, useEditor, useSheet } from "../context";
import { changeable, whyNotBecome, whyNotChange, whyNotUse } from "./access";
import { commandsOf, whyNotSelection } from "./commands";
import { without } from "./operations/references";
import { chooseTool, useBuilder, useGrid } from "./store";
import { ALL_TOOLS, draws, SECOND_MOUTH_HINT, TOOLS } from "./tools";

const GRIDS = [0.5, 1, 2, 2.5, 5, 10, 20, 25, 50, 100].map((size) => ({
  value: String(size),
  label: `${size} cm`,
}));

export function Toolbar() {
  const editor = useEditor();
  const tool = useBuilder((now) => now.tool);
  const { grid, snapping } = useGrid();
  const refusal = whyNotChange(editor);
  const stuck = useDraft((draft) => whyNotSelection(editor, draft.selection));
  const onlyRat = useDraft(({ selection }) => selection.every(({ kind }) => kind === "rat"));
  const single = stuck ?? (onlyRat && "An experiment has exactly one rat.");
  const [sheet, selection] = [useSheet(), useDraft((draft) => draft.selection)];
  const needed = useMemo(
    () => whyNotBecome(editor, without(sheet, changeable(editor, selection))),
    [editor, sheet, selection],
  );
  const hint = useBuilder((now) => (now.mouth ? SECOND_MOUTH_HINT : TOOLS[now.tool].hint));
  const commands = commandsOf(editor);
  return (
    <>
      <Group px="xs" pt={6} gap={6}>
        <Group gap={2} role="group" aria-label="Tools">
          {ALL_TOOLS.map((name) => {
            const { icon: Icon, key } = TOOLS[name];
            return (
              <IconButton
                key={name}
                size={32}
                label={inWords(nounOf(name))}
                shortcut={key}
                aria-pressed={name === tool}
                {...(name === tool && { variant: "filled", color: "lab" })}
                whyNot={whyNotUse(editor, name)}
                onClick={() => chooseTool(name)}
              >
                <Icon />
              </IconButton>
            );
          })}
        </Group>
        <Divider orientation="vertical" my={4} />
        <Group gap={2}>
          <IconButton
            size={32}
            label="Rotate by 90°"
            shortcut="}"
            whyNot={stuck}
            onClick={() => commands.rotate(90)}
          >
            <RotateCw />
          </IconButton>
          <IconButton
            size={32}
            label="Duplicate"
            shortcut="Ctrl+D"
            whyNot={single}
            onClick={commands.duplicate}
          >
            <CopyPlus />
          </IconButton>
          <IconButton
            size={32}
            label="Delete"
            shortcut="Del"
            whyNot={single || needed}
            onClick={commands.remove}
          >
            <Trash2 />
          </IconButton>
        </Group>
        <Group gap={4} ml="auto">
          <Select
            aria-label="Grid size"
            size="xs"
            w={108}
            leftSection={<Grid3x3 />}
            data={GRIDS}
            value={String(grid)}
            onChange={(size) => useGrid.setState({ grid: Number(size) })}
          />
          <IconButton
            size={32}
            label="Snapping"
            shortcut="G, or hold Alt"
            aria-pressed={snapping}
            {...(snapping && { variant: "light", color: "lab" })}
            onClick={() => useGrid.setState({ snapping: !snapping })}
          >
            <Magnet />
          </IconButton>
          <IconButton
            size={32}
            label="Keyboard shortcuts"
            shortcut="?"
            onClick={() => useBuilder.setState({ helping: true })}
          >
            <Keyboard />
          </IconButton>
        </Group>
      </Group>
      <Text px="sm" py={4} size="xs" c="dimmed" truncate aria-live="polite">
        {refusal && !draws(tool) ? `The arena is read-only. ${refusal}` : hint}
      </Text>
    </>
  );
}
