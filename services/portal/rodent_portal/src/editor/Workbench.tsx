import type { ReactNode } from "react";
import { ArenaTabs } from "./arenas/ArenaTabs";
import { ChecksPanel } from "./checks/ChecksPanel";
import { RepairPreview } from "./checks/RepairPreview";
import classes from "./Editor.module.css";

interface WorkbenchProps {
  tools: ReactNode;
  plan: ReactNode;
  panel: ReactNode;
  panelLabel: string;
}

/** The layout that set-up and the builder share. */
export function Workbench({ tools, plan, panel, panelLabel }: WorkbenchProps) {
  return (
    <div className={classes.workbench}>
      <div className={classes.tools}>
        <ArenaTabs />
        {tools}
      </div>
      <div className={classes.plan}>
        {plan}
        <RepairPreview />
      </div>
      <section className={classes.panel} aria-label={panelLabel}>
        {panel}
      </section>
      <section className={classes.checks} aria-label="Checks">
        <ChecksPanel />
      </section>
    </div>
  );
}
