import { Alert, Badge, Button, Group, Loader, Text } from "@mantine/core";
import { CircleAlert, TriangleAlert } from "lucide-react";
import type { Problem } from "@/api/client";
import { AssumedBadge } from "@/baseline/Assumed";
import { assumedEffect } from "@/baseline/effects";
import { useDraft } from "@/editor/context";
import { useLive, useLiveSession, useRun } from "./context";

/** What is amiss with the connection or the run, if anything. */
export function Notices({ onLeave }: { onLeave: () => void }) {
  const { link, lost, failure, run } = useLive((state) => state);
  if (lost) return <Lost problem={lost} onLeave={onLeave} />;
  return (
    <>
      {link === "dropped" && (
        <Alert color="yellow" p="xs" icon={<Loader size="xs" color="yellow" />}>
          Reconnecting. The run stands still meanwhile.
        </Alert>
      )}
      {failure && (
        <Alert color="red" p="xs" icon={<CircleAlert />}>
          The run has paused. {failure} You can still save it, or choose another controller.
        </Alert>
      )}
      {run?.warning && (
        <Alert color="yellow" p="xs" icon={<TriangleAlert />}>
          {run.warning}
        </Alert>
      )}
    </>
  );
}

function Lost({ problem: { code, message }, onLeave }: { problem: Problem; onLeave: () => void }) {
  const session = useLiveSession();
  const { opening, run } = useLive((state) => state);
  const again = run ? ({ type: "attach", live_id: run.live_id } as const) : opening;
  const isGone = code === "not-found" && again?.type === "attach";
  const mayRetry = code === "taken-over" || code === "unavailable";
  return (
    <Alert color="red" p="xs" icon={<CircleAlert />}>
      <Group gap="xs">
        <Text inherit flex="1 1 240px">
          {isGone
            ? "This live run has ended. Any run that was saved from it is under Results."
            : message}
        </Text>
        {again && mayRetry && (
          <Button size="compact-xs" variant="default" onClick={() => session.open(again)}>
            {run ? "Take it back" : "Try again"}
          </Button>
        )}
        <Button size="compact-xs" variant="default" onClick={onLeave}>
          {run ? "Leave it" : "Dismiss"}
        </Button>
      </Group>
    </Alert>
  );
}

/** Which version is running, since the editor may hold another. */
export function RunFacts() {
  const [{ running, isOver, ended }, subject] = [useRun(), useLive(({ subject }) => subject)];
  const isAttached = useLive(({ link }) => link === "attached");
  const inEditor = useDraft(({ saved }) => saved.version);
  const finished = ended ? "Ended by a trigger" : "Finished";
  const state = isOver ? finished : running ? "Running" : "Paused";
  return (
    <div>
      <Group gap={6}>
        <Badge role="status" color={running && isAttached ? undefined : "gray"}>
          {isAttached ? state : "Not connected"}
        </Badge>
        <Badge>Simulated</Badge>
        <AssumedBadge effect={subject && assumedEffect(subject.document)} />
      </Group>
      <Text size="xs" c="dimmed" mt={6}>
        Version {subject?.version}, seed {String(subject?.document.simulation.seed)}.
        {subject?.version !== inEditor && ` The editor has version ${inEditor}.`}
      </Text>
    </div>
  );
}
