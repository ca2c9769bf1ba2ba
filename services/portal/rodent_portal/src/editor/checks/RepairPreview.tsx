import { Badge, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useEffect, useMemo } from "react";
import type { Api, Document } from "@/api/types";
import { arenaId, arenaName, everyArena } from "@/document/arenas";
import { counted } from "@/ui/format";
import { GuardedButton } from "@/ui/guarded";
import { Failure, Waiting } from "@/ui/states";
import { useArenaId, useDraft, useEditor } from "../context";
import { shownArena } from "../draft";
import classes from "./Checks.module.css";
import { changedIn } from "./changes";
import { useInspection } from "./inspection";
import { usePanel } from "./panel";
import { usePreview, useRepair } from "./repairs";

const close = () => usePanel.setState({ previewed: undefined });

export function RepairPreview() {
  const preview = usePreview();
  if (!preview) return null;
  const { problem, outcome, error } = preview;
  return (
    <Paper
      component="section"
      aria-label="Preview of the repair"
      className={classes.preview}
      p="sm"
      shadow="md"
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <Stack gap="xs">
        <Badge color={problem.repair?.safe ? undefined : "yellow"}>
          {problem.repair?.safe ? "Preview: safe" : "Preview: changes the experiment"}
        </Badge>
        <Text size="sm" fw={600}>
          {problem.repair?.title}
        </Text>
        <Failure error={error} />
        {outcome ? <Effect after={outcome.report} /> : !error && <Waiting />}
        {outcome?.document?.arenas && <Arenas after={outcome.document} />}
        <Buttons problem={problem} />
      </Stack>
    </Paper>
  );
}

function Effect({ after }: { after: Api["Report"] }) {
  const before = new Set(useInspection().report?.diagnostics.map((found) => found.key));
  const added = after.diagnostics.filter((found) => !before.has(found.key));
  const cleared = before.size - (after.diagnostics.length - added.length);
  return (
    <Text size="xs" c="dimmed">
      It clears {counted(cleared, "problem")}
      {added.length ? `, and brings ${added.length} to light. ${added[0]?.message}` : "."} You can
      undo it.
    </Text>
  );
}

/** Turns the plan to an arena that the repair changes, and offers the others. */
function Arenas({ after }: { after: Document }) {
  const { draft } = useEditor();
  const before = useDraft((now) => now.document);
  const shown = useArenaId();
  const changed = useMemo(
    () => everyArena(after).filter((arena) => changedIn(arenaId(arena), before, after).length > 0),
    [before, after],
  );
  useEffect(() => {
    const ids = changed.map(arenaId);
    if (ids[0] && !ids.includes(shownArena(draft.getState()))) draft.getState().show(ids[0]);
  }, [draft, changed]);
  if (changed.length < 2) return null;
  return (
    <Group gap={4} role="group" aria-label="Arenas that it changes">
      <Text size="xs" c="dimmed">
        It changes
      </Text>
      {changed.map((arena) => (
        <Button
          key={arenaId(arena)}
          size="compact-xs"
          variant={arenaId(arena) === shown ? "light" : "default"}
          aria-pressed={arenaId(arena) === shown}
          onClick={() => draft.getState().show(arenaId(arena))}
        >
          {arenaName(arena)}
        </Button>
      ))}
    </Group>
  );
}

function Buttons({ problem }: { problem: Api["Diagnostic"] }) {
  const { apply, refusal } = useRepair(problem);
  return (
    <Group gap="xs">
      <GuardedButton size="xs" autoFocus whyNot={refusal} onClick={apply}>
        Apply the repair
      </GuardedButton>
      <Button size="xs" variant="default" onClick={close}>
        Cancel
      </Button>
    </Group>
  );
}
