import { Divider, Stack } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useEffect, useState } from "react";
import { useSearchParams } from "react-router";
import type { StimulusType } from "@/fields/paint";
import { Readings } from "@/workspace/Readings";
import { useRunKeys } from "@/workspace/useRunKeys";
import { Workspace } from "@/workspace/Workspace";
import { useOpenRun } from "../context";
import { Controls } from "./Controls";
import { Events } from "./Events";
import { createPlayer, type Player } from "./player";
import { Transport } from "./Transport";
import { useRecordedField } from "./useRecordedField";

export function ReplayPage() {
  const { recording } = useOpenRun();
  const [search] = useSearchParams();
  const [player] = useState(() => createPlayer(recording, Number(search.get("step"))));
  const [field, setField] = useState<StimulusType>();
  const shown = { document: recording.document, feed: player.feed };

  useEffect(() => player.pause, [player]);
  useStepInAddress(player);
  useRunKeys({
    toggle: player.toggle,
    back: () => player.stepBy(-1),
    forward: () => player.stepBy(1),
    restart: () => player.seek(0),
  });

  return (
    <Workspace
      {...shown}
      {...useRecordedField(recording, player.feed, field)}
      field={field}
      onField={setField}
      essentials={<Transport player={player} />}
      controls={<Controls player={player} />}
      panel={
        <Stack p="md">
          <Readings {...shown} />
          <Divider />
          <Events player={player} recording={recording} />
        </Stack>
      }
    />
  );
}

/** Once the replay stands still, its address is a link to that step. */
function useStepInAddress({ feed }: Player) {
  // The router is not told, since nothing needs drawing again.
  const write = useDebouncedCallback(() => {
    history.replaceState(history.state, "", `?step=${feed.getState().moment.step}`);
  }, 300);
  useEffect(() => feed.subscribe(() => write()), [feed, write]);
}
