import { Group, Title } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "./FullPage.module.css";
import { type LinkTab, LinkTabs } from "./LinkTabs";
import { type Crumb, Trail, usePageTitle } from "./Page";

/** A heading over content that takes the rest of the window, and scrolls by itself. */
export function FullPage({ heading, children }: { heading: ReactNode; children: ReactNode }) {
  return (
    <div className={classes.page}>
      <div>{heading}</div>
      {children}
    </div>
  );
}

interface TabbedHeadingProps {
  title: string;
  trail: Crumb[];
  tabsLabel: string;
  tabs: LinkTab[];
  /** Buttons, at the right. */
  children: ReactNode;
}

export function TabbedHeading({ title, trail, tabsLabel, tabs, children }: TabbedHeadingProps) {
  usePageTitle(title);
  return (
    <div className={classes.heading}>
      <div className={classes.name}>
        <Trail crumbs={trail} />
        <Title order={1} size="h2" lineClamp={1}>
          {title}
        </Title>
      </div>
      <div className={classes.tabs}>
        <LinkTabs label={tabsLabel} tabs={tabs} />
      </div>
      <Group className={classes.controls} gap="xs" wrap="nowrap">
        {children}
      </Group>
    </div>
  );
}
