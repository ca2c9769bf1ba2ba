import { Table } from "@mantine/core";
import type { ReactNode } from "react";
import { describeMeasure, formatMeasure, labelWithUnit, type OwnerKind } from "@/measures/names";
import { inWords } from "@/ui/format";
import { ReportTable } from "./parts";
import { Letter, ownersIn, type Shown } from "./shown";

interface OwnerTableProps {
  label: string;
  runs: [Shown, ...Shown[]];
  kind: OwnerKind;
  /** The ends of the measures' names, such as `time_s`. */
  measures: string[];
  /** A column before the measures. */
  leading?: { title: string; cell: (shown: Shown, id: string) => ReactNode };
}

/** A row for each region, source or trigger, and for each run. */
export function OwnerTable({ label, runs, kind, measures, leading }: OwnerTableProps) {
  const { document } = runs[0].recording;
  const titles = [
    inWords(kind),
    ...(runs.length > 1 ? ["Run"] : []),
    ...(leading ? [leading.title] : []),
    ...measures.map((measure) => labelWithUnit(describeMeasure(document, `.${measure}`))),
  ];
  return (
    <ReportTable label={label} titles={titles} figures>
      <Table.Tbody>
        {ownersIn(runs, kind).flatMap(({ id, name }) =>
          runs.map((shown, place) => (
            <Table.Tr key={`${id} ${shown.letter}`} bd={shown.letter === "A" ? 0 : undefined}>
              {place === 0 && (
                <Table.Th scope="row" rowSpan={runs.length}>
                  {name}
                </Table.Th>
              )}
              {shown.letter && (
                <Table.Td ta="right">
                  <Letter letter={shown.letter} />
                </Table.Td>
              )}
              {leading && <Table.Td>{leading.cell(shown, id)}</Table.Td>}
              {measures.map((measure) => (
                <Table.Td key={measure}>
                  {formatMeasure(`${id}.${measure}`, shown.recording.measures[`${id}.${measure}`])}
                </Table.Td>
              ))}
            </Table.Tr>
          )),
        )}
      </Table.Tbody>
    </ReportTable>
  );
}
