import { Box, Container, Stack, Table, Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import classes from "./Results.module.css";

export function Report({ children }: { children: ReactNode }) {
  return (
    <div className={classes.scroller}>
      <Container size="lg" py="lg">
        <Stack>{children}</Stack>
      </Container>
    </div>
  );
}

export function Note({ children }: { children: ReactNode }) {
  return (
    <Text c="dimmed" size="sm">
      {children}
    </Text>
  );
}

interface ReportTableProps {
  label: string;
  titles: ReactNode[];
  /** Whether the columns after the first hold numbers. */
  figures?: boolean;
  /** One body or more. */
  children: ReactNode;
}

export function ReportTable({ label, titles, figures, children }: ReportTableProps) {
  return (
    <Box style={{ overflowX: "auto" }}>
      <Table aria-label={label} className={classes.table} data-figures={figures || undefined}>
        <Table.Thead>
          <Table.Tr>
            {titles.map((title, column) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: columns keep their places
              <Table.Th key={column}>{title}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        {children}
      </Table>
    </Box>
  );
}

export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className={classes.facts}>
      {Object.entries(facts).map(([term, fact]) => (
        <Fragment key={term}>
          <dt>{term}</dt>
          <dd>{fact}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
