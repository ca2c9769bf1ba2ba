import { Button, Text, UnstyledButton } from "@mantine/core";
import { CircleX, TriangleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import { useMatch, useNavigate } from "react-router";
import type { Api } from "@/api/types";
import { pathOf } from "@/document/paths";
import { arenaAt, isBuilt, thingAt } from "@/document/things";
import { GuardedButton } from "@/ui/guarded";
import { useEditor } from "../context";
import classes from "./Checks.module.css";
import { useInspection } from "./inspection";
import { usePanel } from "./panel";
import { useRepair } from "./repairs";

const PAGE = 50;

function useArrival() {
  const { draft } = useEditor();
  const page = useMatch("/experiments/:id/:page")?.params.page;
  const jump = usePanel((panel) => panel.jump);
  useEffect(() => {
    if (!jump || jump.page !== page) return;
    usePanel.setState({ jump: undefined });
    draft.setState({ selection: jump.selection, sought: jump.sought });
  }, [draft, jump, page]);
}

export function Problems() {
  useArrival();
  const { report } = useInspection();
  const [shown, setShown] = useState(PAGE);
  const problems = report?.diagnostics ?? [];
  if (problems.length === 0) {
    return (
      <Text c="dimmed" size="sm" p="md">
        {report && "Nothing to mend. The experiment is checked again after each edit."}
      </Text>
    );
  }
  return (
    <ul aria-label="Problems" className={classes.problems}>
      {problems.slice(0, shown).map((problem) => (
        <Problem key={problem.key} problem={problem} />
      ))}
      {problems.length > shown && (
        <li>
          <Button variant="subtle" size="xs" fullWidth onClick={() => setShown(shown + PAGE)}>
            Show more
          </Button>
        </li>
      )}
    </ul>
  );
}

function Problem({ problem }: { problem: Api["Diagnostic"] }) {
  const { key, line, pointer, severity, message, repair } = problem;
  const [{ checked }, navigate] = [useInspection(), useNavigate()];
  const { show } = useEditor().draft.getState();
  const isChosen = usePanel((panel) => panel.chosen?.key === key);
  const { preview, apply, checking, refusal } = useRepair(problem);
  const showLine = () => usePanel.setState({ chosen: { key, line }, showsJson: true });

  function jump() {
    // A fault in typed text is nowhere on the plan.
    if (!checked) return showLine();
    const path = pathOf(pointer);
    const thing = thingAt(checked, path);
    const page = isBuilt(path) ? "arena" : "setup";
    const arena = arenaAt(checked, path);
    if (arena) show(arena);
    const selection = thing ? [thing] : [];
    usePanel.setState({ chosen: { key, line }, jump: { page, selection, sought: pointer } });
    navigate(`../${page}`, { replace: true });
  }

  const Icon = severity === "error" ? CircleX : TriangleAlert;
  return (
    <li className={classes.problem} aria-current={isChosen}>
      <UnstyledButton className={classes.message} onClick={jump}>
        <Icon className={classes[severity]} role="img" aria-label={severity} />
        {message}
      </UnstyledButton>
      {line && (
        <Button variant="subtle" color="gray" size="compact-xs" onClick={showLine}>
          Line {line}
        </Button>
      )}
      {repair && (
        <>
          <GuardedButton variant="default" size="compact-xs" whyNot={checking} onClick={preview}>
            Preview
          </GuardedButton>
          <GuardedButton
            variant="light"
            size="compact-xs"
            title={refusal ? undefined : repair.title}
            whyNot={refusal}
            onClick={apply}
          >
            Repair
          </GuardedButton>
        </>
      )}
    </li>
  );
}
