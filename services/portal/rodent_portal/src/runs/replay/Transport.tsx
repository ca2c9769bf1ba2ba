import { Group } from "@mantine/core";
import { Pause, Play, RotateCcw, StepBack, StepForward } from "lucide-react";
import { useStore } from "zustand";
import { IconButton } from "@/ui/guarded";
import { SpeedChoice } from "@/workspace/SpeedChoice";
import type { Player } from "./player";

export function PlayButton({ player }: { player: Player }) {
  const isPlaying = useStore(player.clock, (clock) => clock.isPlaying);
  return (
    <IconButton
      label={isPlaying ? "Pause" : "Play"}
      shortcut="Space"
      variant="filled"
      color="lab"
      size={32}
      radius="xl"
      onClick={player.toggle}
    >
      {isPlaying ? <Pause /> : <Play />}
    </IconButton>
  );
}

export function Transport({ player }: { player: Player }) {
  const speed = useStore(player.clock, (clock) => clock.speed);
  return (
    <Group gap={4} wrap="nowrap">
      <IconButton label="Restart" shortcut="Home" onClick={() => player.seek(0)}>
        <RotateCcw />
      </IconButton>
      <IconButton label="Step back" shortcut="comma" onClick={() => player.stepBy(-1)}>
        <StepBack />
      </IconButton>
      <PlayButton player={player} />
      <IconButton label="Step forward" shortcut="full stop" onClick={() => player.stepBy(1)}>
        <StepForward />
      </IconButton>
      <SpeedChoice speed={speed} onChange={(chosen) => player.clock.setState({ speed: chosen })} />
    </Group>
  );
}
