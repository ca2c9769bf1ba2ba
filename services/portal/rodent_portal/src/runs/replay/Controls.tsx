import { Button, Group, NumberInput, Text } from "@mantine/core";
import { useClipboard, useLocalStorage } from "@mantine/hooks";
import { Check, ChevronDown, ChevronUp, GitBranch, Link2 } from "lucide-react";
import { Link } from "react-router";
import { useStore } from "zustand";
import { whyNot } from "@/api/access";
import { formatSeconds } from "@/ui/clock";
import { formatNumber } from "@/ui/format";
import { GuardedButton, IconButton } from "@/ui/guarded";
import { useMoment } from "@/workspace/feed";
import { useOpenRun } from "../context";
import type { Player } from "./player";
import { Timeline } from "./Timeline";
import { PlayButton, Transport } from "./Transport";

export function Controls({ player }: { player: Player }) {
  const { recording } = useOpenRun();
  const [isFolded, setFolded] = useLocalStorage({
    key: "replay-folded",
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  return (
    <>
      {!isFolded && <Timeline player={player} recording={recording} />}
      <Group px="md" py={6} gap="xs" wrap="nowrap" align="flex-end">
        <Group gap="xs" flex={1}>
          {isFolded ? <PlayButton player={player} /> : <Transport player={player} />}
          <Clock player={player} />
          {!isFolded && <FromHere player={player} />}
        </Group>
        <IconButton
          label={isFolded ? "Unfold the controls" : "Fold the controls away"}
          aria-expanded={!isFolded}
          onClick={() => setFolded(!isFolded)}
        >
          {isFolded ? <ChevronUp /> : <ChevronDown />}
        </IconButton>
      </Group>
    </>
  );
}

function Clock({ player }: { player: Player }) {
  const { time } = useMoment(player.feed);
  return (
    <Text size="xs" flex={1} miw={150} style={{ fontVariantNumeric: "tabular-nums" }}>
      {formatSeconds(time)}{" "}
      <Text span inherit c="dimmed">
        of {formatSeconds(player.duration)}
      </Text>
    </Text>
  );
}

function FromHere({ player }: { player: Player }) {
  const { run, project } = useOpenRun();
  const step = useStore(player.feed, ({ moment }) => moment.step);
  const clipboard = useClipboard();
  const refusal =
    run.seed === null
      ? "This run follows a recorded track, so no model can go on from it."
      : whyNot(project, "researcher");
  const look = {
    size: "xs",
    variant: "light",
    leftSection: <GitBranch />,
    children: "Continue live from here",
  };
  return (
    <Group gap="xs" wrap="nowrap">
      <NumberInput
        aria-label="Step"
        size="xs"
        w={110}
        leftSection={
          <Text size="xs" c="dimmed">
            Step
          </Text>
        }
        leftSectionWidth={42}
        hideControls
        allowDecimal={false}
        allowNegative={false}
        max={player.steps}
        title={`0 to ${formatNumber(player.steps)}`}
        value={step}
        onFocus={player.pause}
        onChange={(typed) => typed !== "" && player.seek(Number(typed))}
      />
      <IconButton
        label={clipboard.copied ? "Copied" : "Copy a link to this step"}
        whyNot={!navigator.clipboard && "Without HTTPS, pause and copy the address instead."}
        onClick={() => clipboard.copy(`${location.origin}/runs/${run.id}?step=${step}`)}
      >
        {clipboard.copied ? <Check /> : <Link2 />}
      </IconButton>
      {refusal ? (
        <GuardedButton {...look} whyNot={refusal} />
      ) : (
        <Button
          {...look}
          component={Link}
          to={`/experiments/${run.experiment_id}/live?from=${run.id}&step=${step}`}
        />
      )}
    </Group>
  );
}
