import { Badge, Button, Group, Paper, Stack, Text } from "@mantine/core";
import type { Api } from "@/api/types";
import { counted } from "@/ui/format";
import { GuardedButton } from "@/ui/guarded";
import { Failure, Waiting } from "@/ui/states";
import classes from "./Checks.module.css";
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
