import { useEffect } from "react";
import { Viewport } from "@/plan/Viewport";
import { PlanMarks } from "../checks/PlanMarks";
import { useDraft } from "../context";
import { Workbench } from "../Workbench";
import { Panel } from "./panel/Panel";
import { Shortcuts } from "./Shortcuts";
import { Stage } from "./stage/Stage";
import { chooseTool } from "./store";
import { Toolbar } from "./Toolbar";
import { useShortcuts } from "./useShortcuts";

export function BuilderPage() {
  const width = useDraft((draft) => draft.document.arena.width);
  const depth = useDraft((draft) => draft.document.arena.depth);
  useShortcuts();
  useEffect(() => () => chooseTool("select"), []);
  return (
    <>
      <Workbench
        tools={<Toolbar />}
        plan={
          <Viewport label="Plan" floor={{ width, depth }}>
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
