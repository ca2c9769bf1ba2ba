import { Modal, Text } from "@mantine/core";
import { nounOf } from "@/document/things";
import { inWords } from "@/ui/format";
import { KeyList } from "@/ui/KeyList";
import { useBuilder } from "./store";
import { ALL_TOOLS, TOOLS } from "./tools";

const SECTIONS: Record<string, string[][]> = {
  Tools: ALL_TOOLS.map((tool) => [inWords(nounOf(tool)), TOOLS[tool].key]),
  Editing: [
    ["Select all", "Ctrl+A"],
    ["Copy, cut", "Ctrl+C", "Ctrl+X"],
    ["Paste", "Ctrl+V"],
    ["Duplicate", "Ctrl+D"],
    ["Delete", "Del"],
    ["Undo, redo", "Ctrl+Z", "Ctrl+Y"],
    ["Save", "Ctrl+S"],
    ["Finish a polygon or walls", "Enter"],
    ["Cancel, or deselect", "Esc"],
  ],
  Moving: [
    ["By a grid step", "Arrows"],
    ["By five steps", "Shift+Arrows"],
    ["By a millimetre", "Alt+Arrows"],
    ["Rotate by 15°", "[", "]"],
    ["Rotate by 90°", "{", "}"],
  ],
  "The view and the grid": [
    ["Zoom in, out", "+", "-"],
    ["Fit the arena", "0"],
    ["Previous, next arena", "PgUp", "PgDn"],
    ["Pan while dragging", "Space"],
    ["Turn snapping on or off", "G"],
    ["Drag without snapping", "Alt"],
  ],
};

export function Shortcuts() {
  const helping = useBuilder((now) => now.helping);
  return (
    <Modal
      opened={helping}
      title="Keyboard shortcuts"
      size="lg"
      onClose={() => useBuilder.setState({ helping: false })}
    >
      <KeyList sections={SECTIONS} />
      <Text size="xs" c="dimmed" mt="md">
        Without a pointer, use Add in the side panel, and then type the dimensions. On a Mac, Ctrl
        is ⌘ and Alt is ⌥.
      </Text>
    </Modal>
  );
}
