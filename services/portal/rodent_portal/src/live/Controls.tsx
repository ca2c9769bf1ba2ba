import { Anchor, Group, Progress, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Pause, Play, RotateCcw, Save, StepForward } from "lucide-react";
import { Link } from "react-router";
import { formatSeconds } from "@/ui/clock";
import { formatNumber } from "@/ui/format";
import { GuardedButton, IconButton } from "@/ui/guarded";
import { notifyDone, notifyFailed } from "@/ui/notify";
import { useMoment } from "@/workspace/feed";
import { SpeedChoice } from "@/workspace/SpeedChoice";
import { useLiveSession, useRun, useWhyNotSteer } from "./context";
import type { Steering } from "./useSteering";

export function Transport({ steering }: { steering: Steering }) {
  const [session, { running, speed }] = [useLiveSession(), useRun()];
  return (
    <Group gap={4} wrap="nowrap">
      <IconButton label="Reset" shortcut="Home" {...steering.reset}>
        <RotateCcw />
      </IconButton>
      <IconButton
        label={running ? "Pause" : "Resume"}
        shortcut="Space"
        variant="filled"
        color="lab"
        size={32}
        radius="xl"
        {...steering.toggle}
      >
        {running ? <Pause /> : <Play />}
      </IconButton>
      <IconButton label="Step" shortcut="full stop" {...steering.step}>
        <StepForward />
      </IconButton>
      <SpeedChoice
        speed={speed}
        whyNot={useWhyNotSteer()}
        onChange={(speed) => session.ask({ type: "speed", speed })}
      />
    </Group>
  );
}

export function Controls({ steering }: { steering: Steering }) {
  const [session, run, whyNot] = [useLiveSession(), useRun(), useWhyNotSteer()];
  const save = useMutation({
    mutationFn: () => session.send({ type: "save" }),
    onSuccess: () => notifyDone("The run so far is saved."),
    onError: notifyFailed,
  });
  return (
    <Group gap="sm">
      <Transport steering={steering} />
      <Clock steps={run.steps} />
      <Group gap="xs" wrap="nowrap" ml="auto">
        {run.saved_run_id && !save.isPending && (
          <Anchor component={Link} to={`/runs/${run.saved_run_id}`} size="xs" fw={600}>
            Open the saved run
          </Anchor>
        )}
        <GuardedButton
          size="xs"
          variant={run.isOver ? "filled" : "light"}
          leftSection={<Save />}
          whyNot={whyNot ?? (!run.hasBegun && "There are no steps to save yet.")}
          loading={save.isPending}
          onClick={() => save.mutate()}
        >
          Save the run
        </GuardedButton>
        <GuardedButton size="xs" variant="default" {...steering.end}>
          End
        </GuardedButton>
      </Group>
    </Group>
  );
}

function Clock({ steps }: { steps: number }) {
  const { step, time } = useMoment(useLiveSession().feed);
  return (
    <div style={{ flex: "1 1 220px", fontVariantNumeric: "tabular-nums" }}>
      <Group justify="space-between" gap="xs" mb={4} wrap="nowrap">
        <Text size="xs" role="timer">
          Step {formatNumber(step)} of {formatNumber(steps)}
        </Text>
        <Text size="xs" c="dimmed">
          {formatSeconds(time)}
        </Text>
      </Group>
      <Progress
        size="xs"
        aria-label="Progress"
        value={(100 * step) / steps}
        transitionDuration={0}
      />
    </div>
  );
}
