import { Group, Kbd, Modal, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { inWords } from "@/ui/format";
import { useBuilder } from "./store";
import { ALL_TOOLS, TOOLS } from "./tools";

const SECTIONS: Record<string, string[][]> = {
  Tools: ALL_TOOLS.map((tool) => [inWords(tool), TOOLS[tool].key]),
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
      <SimpleGrid cols={2} spacing="xl" verticalSpacing="md">
        {Object.entries(SECTIONS).map(([title, rows]) => (
          <Stack key={title} gap={4}>
            <Title order={3}>{title}</Title>
            {rows.map(([action, ...keys]) => (
              <Group key={action} gap={4} wrap="nowrap">
                <Text size="sm" flex={1}>
                  {action}
                </Text>
                {keys.map((key) => (
                  <Kbd key={key} size="xs">
                    {key}
                  </Kbd>
                ))}
              </Group>
            ))}
          </Stack>
        ))}
      </SimpleGrid>
      <Text size="xs" c="dimmed" mt="md">
        Without a pointer, use Add in the side panel, and then type the dimensions. On a Mac, Ctrl
        is ⌘ and Alt is ⌥.
      </Text>
    </Modal>
  );
}
