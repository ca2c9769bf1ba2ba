import { useEffect } from "react";
import { Viewport } from "@/plan/Viewport";
import { PlanMarks } from "../checks/PlanMarks";
import { useArenaId, useDraft } from "../context";
import { shownSheet } from "../draft";
import { Workbench } from "../Workbench";
import { Panel } from "./panel/Panel";
import { Shortcuts } from "./Shortcuts";
import { Stage } from "./stage/Stage";
import { chooseTool } from "./store";
import { Toolbar } from "./Toolbar";
import { useShortcuts } from "./useShortcuts";

export function BuilderPage() {
  const width = useDraft((draft) => shownSheet(draft).arena.width);
  const depth = useDraft((draft) => shownSheet(draft).arena.depth);
  const arena = useArenaId();
  useShortcuts();
  useEffect(() => () => chooseTool("select"), []);
  return (
    <>
      <Workbench
        tools={<Toolbar />}
        plan={
          <Viewport key={arena} label="Plan" floor={{ width, depth }}>
            <Stage />
            <PlanMarks />
          </Viewport>
        }
        panelLabel="Inspector"
        panel={<Panel />}
      />
      <Shortcuts />
    </>
  );
}
