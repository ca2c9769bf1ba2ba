import { Button, Group, Text } from "@mantine/core";
import { Braces, CircleCheck, CircleX, ListChecks, TriangleAlert } from "lucide-react";
import { lazy, memo, type ReactNode, Suspense } from "react";
import { useMatch } from "react-router";
import { counted } from "@/ui/format";
import { messageOf } from "@/ui/notify";
import { Waiting } from "@/ui/states";
import classes from "./Checks.module.css";
import { useInspection } from "./inspection";
import { Problems } from "./Problems";
import { usePanel } from "./panel";

const JsonView = lazy(async () => ({ default: (await import("./JsonView")).JsonView }));

export const ChecksPanel = memo(function ChecksPanel() {
  const { showsProblems, showsJson } = usePanel();
  const { isCurrent, report } = useInspection();
  // While drawing, the list keeps its room, so that the plan does not move as problems come and go.
  const isDrawing = useMatch("/experiments/:id/arena") !== null;
  const listsProblems = showsProblems && (isDrawing || report?.diagnostics.length !== 0);
  return (
    <>
      <Group px="md" py={4} gap="xs" wrap="nowrap">
        <Group role="status" aria-busy={!isCurrent} gap={6} wrap="nowrap" flex={1} fz={13} fw={500}>
          <Verdict />
        </Group>
        <Toggle pane="showsProblems" icon={<ListChecks />} label="Problems" />
        <Toggle pane="showsJson" icon={<Braces />} label="JSON" />
      </Group>
      {(listsProblems || showsJson) && (
        <div className={classes.panes} data-tall={showsJson || undefined}>
          {listsProblems && <Problems />}
          {showsJson && (
            <Suspense fallback={<Waiting />}>
              <JsonView />
            </Suspense>
          )}
        </div>
      )}
    </>
  );
});

function Verdict() {
  const { report, refusal, error, retry } = useInspection();
  if (error) {
    return (
      <>
        <span className={classes.error}>Not checked. {messageOf(error)}</span>
        <Button size="compact-xs" variant="default" flex="none" onClick={() => retry()}>
          Try again
        </Button>
      </>
    );
  }
  if (refusal) return <span className={classes.error}>The JSON is not taken in. {refusal}</span>;
  if (!report)
    return (
      <Text inherit c="dimmed">
        Checking
      </Text>
    );
  const errors = report.diagnostics.filter((found) => found.severity === "error").length;
  const warnings = report.diagnostics.length - errors;
  return (
    <>
      {errors > 0 && (
        <>
          <CircleX className={classes.error} />
          <span>{counted(errors, "error")}</span>
        </>
      )}
      {warnings > 0 && (
        <>
          <TriangleAlert className={classes.warning} />
          <span>{counted(warnings, "warning")}</span>
        </>
      )}
      {errors + warnings === 0 && (
        <>
          <CircleCheck className={classes.mended} />
          <span>No problems</span>
        </>
      )}
    </>
  );
}

function Toggle({
  pane,
  icon,
  label,
}: {
  pane: "showsProblems" | "showsJson";
  icon: ReactNode;
  label: string;
}) {
  const isOn = usePanel((panel) => panel[pane]);
  return (
    <Button
      size="compact-xs"
      flex="none"
      variant={isOn ? "light" : "subtle"}
      color={isOn ? undefined : "gray"}
      leftSection={icon}
      aria-pressed={isOn}
      onClick={() => usePanel.setState({ [pane]: !isOn })}
    >
      {label}
    </Button>
  );
}
