import {
  Group,
  Paper,
  Popover,
  SegmentedControl,
  Slider,
  Stack,
  Switch,
  Text,
} from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { Focus, Keyboard, SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { IconButton } from "@/ui/guarded";
import { HelpSheet } from "./HelpSheet";
import { isForTheScene } from "./keys";
import classes from "./Scene.module.css";
import { CAMERAS, type CameraName, FOLLOW_DISTANCE, useSettings } from "./settings";

interface CameraControlsProps {
  bare: boolean;
  camera: CameraName;
  onCamera: (camera: CameraName) => void;
  onReset: () => void;
}

const SWITCHES = [
  ["labels", "Labels"],
  ["trail", "Trail"],
  ["invertX", "Invert left and right"],
  ["invertY", "Invert up and down"],
] as const;

const SLIDERS = [
  { key: "sensitivity", label: "Sensitivity", unit: "×", range: { min: 0.25, max: 3, step: 0.25 } },
  {
    key: "followDistance",
    label: "Follow distance",
    unit: " cm",
    range: { ...FOLLOW_DISTANCE, step: 5 },
  },
] as const;

const flip = (key: (typeof SWITCHES)[number][0]) =>
  useSettings.setState((now) => ({ [key]: !now[key] }));

export function CameraControls({ bare, camera, onCamera, onReset }: CameraControlsProps) {
  const [isHelping, setHelping] = useState(false);
  const [isSetting, setSetting] = useState(false);
  useWindowEvent("keydown", (event) => {
    const actions: Record<string, () => void> = {
      ...Object.fromEntries(CAMERAS.map((name, index) => [index + 1, () => onCamera(name)])),
      l: () => flip("labels"),
      t: () => flip("trail"),
      r: onReset,
      "?": () => setHelping(true),
    };
    const action = actions[event.key.toLowerCase()];
    if (!action || event.repeat || !isForTheScene(event)) return;
    event.preventDefault();
    action();
  });

  return (
    <>
      {!bare && (
        <Paper className={classes.controls} p={3}>
          <Group gap={2} wrap="nowrap">
            <SegmentedControl
              aria-label="Camera"
              transitionDuration={0}
              size="xs"
              data={[...CAMERAS]}
              value={camera}
              onChange={onCamera}
            />
            <IconButton label="Reset the view" shortcut="R" onClick={onReset}>
              <Focus />
            </IconButton>
            <Popover
              opened={isSetting}
              onChange={setSetting}
              width={240}
              shadow="md"
              trapFocus
              returnFocus
            >
              <Popover.Target>
                <IconButton label="View settings" onClick={() => setSetting(!isSetting)}>
                  <SlidersHorizontal />
                </IconButton>
              </Popover.Target>
              <Popover.Dropdown>
                <Settings />
              </Popover.Dropdown>
            </Popover>
            <IconButton label="Keyboard shortcuts" shortcut="?" onClick={() => setHelping(true)}>
              <Keyboard />
            </IconButton>
          </Group>
        </Paper>
      )}
      <HelpSheet opened={isHelping} onClose={() => setHelping(false)} />
    </>
  );
}

function Settings() {
  const settings = useSettings();
  return (
    <Stack gap="sm">
      {SLIDERS.map(({ key, label, unit, range }) => (
        <div key={key}>
          <Group justify="space-between" mb={4}>
            <Text size="sm">{label}</Text>
            <Text size="sm" c="dimmed">
              {range.step < 1 ? settings[key] : Math.round(settings[key])}
              {unit}
            </Text>
          </Group>
          <Slider
            {...range}
            size="sm"
            label={null}
            thumbLabel={label}
            value={settings[key]}
            onChange={(value) => useSettings.setState({ [key]: value })}
          />
        </div>
      ))}
      {SWITCHES.map(([key, label]) => (
        <Switch key={key} label={label} checked={settings[key]} onChange={() => flip(key)} />
      ))}
    </Stack>
  );
}
