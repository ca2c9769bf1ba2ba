import { UnstyledButton } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { CircleX, Pencil, Plus, Rat, Trash2, TriangleAlert } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { whyNot } from "@/api/access";
import type { Api } from "@/api/types";
import { arenaId, arenaName, everyArena } from "@/document/arenas";
import { pathOf } from "@/document/paths";
import { schemaAt } from "@/document/schema";
import { arenaAt } from "@/document/things";
import { isForThePlan } from "@/plan/keys";
import { GuardedButton, IconButton } from "@/ui/guarded";
import { commit, commitRemoval, whyNotBecome } from "../builder/access";
import { addArena } from "../builder/operations/protocol";
import { withoutArena } from "../builder/operations/references";
import checks from "../checks/Checks.module.css";
import { useInspection } from "../checks/inspection";
import { useArenaId, useDraft, useEditor } from "../context";
import classes from "./ArenaTabs.module.css";
import { RenameArena } from "./RenameArena";

const STEPS: Record<string, number> = { PageUp: -1, PageDown: 1 };

/** Chooses the arena that the plan shows, and adds, renames and removes arenas. */
export function ArenaTabs() {
  const editor = useEditor();
  const document = useDraft((draft) => draft.document);
  const shown = useArenaId();
  const [isRenaming, setRenaming] = useState(false);
  const arenas = everyArena(document);
  const place = arenas.findIndex((arena) => arenaId(arena) === shown);
  const refusal = whyNot(editor.project, "arena");
  const { maxItems = Infinity } = schemaAt(editor.reference, document, ["arenas"]);
  const rest = place > 0 && withoutArena(document, shown);

  useWindowEvent("keydown", (event) => {
    const step = STEPS[event.key];
    // In the side panel and the lists, these keys scroll.
    const scrolls = (event.target as Element).closest("section");
    if (!step || arenas.length < 2 || event.ctrlKey || scrolls || !isForThePlan(event)) return;
    event.preventDefault();
    const next = arenas.at((place + step) % arenas.length) as Api["Arena"];
    editor.draft.getState().show(arenaId(next));
  });

  function add() {
    const added = addArena(editor.reference, document);
    commit(editor, "Add an arena", added);
    editor.draft.getState().show(added.arena);
  }

  return (
    <div className={classes.bar}>
      {/* biome-ignore lint/a11y/useSemanticElements: these are buttons, and no form's fields */}
      <div role="group" aria-label="Arenas" className={classes.tabs}>
        {arenas.map((arena, index) => (
          <Tab key={arenaId(arena)} arena={arena} hasRat={index === 0} isShown={index === place} />
        ))}
      </div>
      <GuardedButton
        size="compact-xs"
        variant="subtle"
        color="gray"
        flex="none"
        mr="auto"
        leftSection={<Plus />}
        whyNot={
          refusal ??
          (arenas.length > maxItems && `An experiment has at most ${maxItems + 1} arenas.`)
        }
        onClick={add}
      >
        New arena
      </GuardedButton>
      <IconButton
        size={26}
        label="Rename this arena"
        whyNot={refusal}
        onClick={() => setRenaming(true)}
      >
        <Pencil />
      </IconButton>
      <IconButton
        size={26}
        label="Remove this arena"
        whyNot={rest ? whyNotBecome(editor, rest) : "The rat starts here."}
        onClick={() => rest && commitRemoval(editor, "Remove an arena", rest)}
      >
        <Trash2 />
      </IconButton>
      {isRenaming && <RenameArena onClose={() => setRenaming(false)} />}
    </div>
  );
}

function Tab(props: { arena: Api["Arena"]; hasRat: boolean; isShown: boolean }) {
  const { arena, hasRat, isShown } = props;
  const { show } = useEditor().draft.getState();
  const { checked, report } = useInspection();
  const tab = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isShown) tab.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [isShown]);
  const problems = (report?.diagnostics ?? []).filter(
    ({ pointer }) => checked?.arenas && arenaAt(checked, pathOf(pointer)) === arenaId(arena),
  );
  const worst = problems.some(({ severity }) => severity === "error") ? "error" : "warning";
  const Mark = worst === "error" ? CircleX : TriangleAlert;
  return (
    <UnstyledButton
      ref={tab}
      className={classes.tab}
      aria-pressed={isShown}
      title={hasRat ? "The rat starts here" : undefined}
      onClick={() => show(arenaId(arena))}
    >
      {hasRat && <Rat />}
      <span>{arenaName(arena)}</span>
      {problems.length > 0 && (
        <Mark className={checks[worst]} role="img" aria-label={`has ${worst}s`} />
      )}
    </UnstyledButton>
  );
}
