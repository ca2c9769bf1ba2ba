import type { ReactNode } from "react";
import { NavLink } from "react-router";
import classes from "./LinkTabs.module.css";

export interface LinkTab {
  to: string;
  label: string;
  icon?: ReactNode;
}

/** Sections that each have an address of their own. */
export function LinkTabs({ label, tabs }: { label: string; tabs: LinkTab[] }) {
  return (
    <nav aria-label={label} className={classes.tabs}>
      {tabs.map((tab) => (
        <NavLink key={tab.to} to={tab.to} end={tab.to === "."} className={classes.tab}>
          {tab.icon}
          {tab.label}
        </NavLink>
      ))}
    </nav>
  );
}
