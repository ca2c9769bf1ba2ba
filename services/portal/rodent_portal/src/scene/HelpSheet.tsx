import { Modal, Text } from "@mantine/core";
import { KeyList } from "@/ui/KeyList";
import { CAMERAS } from "./settings";

const SECTIONS = {
  Cameras: [...CAMERAS.map((name, index) => [name, String(index + 1)]), ["Reset the view", "R"]],
  "Moving the camera": [
    ["Turn", "Arrows"],
    ["Forward, back", "W", "S"],
    ["Left, right", "A", "D"],
    ["Down, up", "Q", "E"],
    ["Closer, further", "+", "-"],
  ],
  "The run": [
    ["Play or pause", "Space", "K"],
    ["Step back, forward", ",", "."],
    ["Restart", "Home"],
  ],
  "What is shown": [
    ["Labels", "L"],
    ["Trail", "T"],
    ["Focus mode", "F"],
    ["Leave focus mode", "Esc"],
    ["These shortcuts", "?"],
  ],
};

export function HelpSheet(props: { opened: boolean; onClose: () => void }) {
  return (
    <Modal {...props} title="Keyboard shortcuts" size="lg">
      <KeyList sections={SECTIONS} />
      <Text size="xs" c="dimmed" mt="md">
        Drag to turn, and scroll or pinch to come closer. To move sideways, drag with Shift, the
        right button or two fingers. Follow and Eyes stay with the rat.
      </Text>
    </Modal>
  );
}
