import { Box, Grid, Group, NativeSelect, Table, Title } from "@mantine/core";
import { useMemo, useState } from "react";
import type { Api } from "@/api/types";
import { formatValue, labelWithUnit, readoutName } from "@/measures/names";
import { Note, ReportTable } from "@/runs/results/parts";
import { PAIR_TITLES, type Shown } from "@/runs/results/shown";
import { formatNumber } from "@/ui/format";
import { type Line, LineChart } from "@/ui/LineChart";

export type Measured = Api["RunReadouts"] & Pick<Shown, "letter">;

const valuesOf = ({ readouts }: Measured, id: string) =>
  readouts.find((readout) => readout.id === id)?.by_bin ?? [];

/** One read-out at a time, over the time bins of each run that has some. */
export function ByBin({ runs, readouts }: { runs: Measured[]; readouts: Api["RunReadout"][] }) {
  const [chosen, choose] = useState<string>();
  const readout = (readouts.find(({ id }) => id === chosen) ?? readouts[0]) as Api["RunReadout"];
  const name = readoutName(readout);
  const lines = useMemo(
    () =>
      runs.flatMap((run, look): Line[] => {
        const y = valuesOf(run, readout.id);
        const x = run.bins.map(({ start_s, end_s }) => (start_s + end_s) / 2);
        return y.length
          ? [{ label: run.letter ? `Run ${run.letter}` : name.label, x, y, look }]
          : [];
      }),
    [runs, readout.id, name.label],
  );
  return (
    <>
      <Group justify="space-between">
        <Title order={3} fz="md">
          By time bin
        </Title>
        <NativeSelect
          aria-label="Read-out to chart"
          maw={280}
          value={readout.id}
          data={readouts.map((one) => ({ value: one.id, label: readoutName(one).label }))}
          onChange={(event) => choose(event.target.value)}
        />
      </Group>
      <Grid>
        <Grid.Col span={{ base: 12, sm: 8 }}>
          <LineChart
            label={`${name.label} by time bin`}
            xTitle="Middle of the bin (s)"
            yTitle={labelWithUnit(name)}
            lines={lines}
            height={240}
            counts
          />
        </Grid.Col>
        <Grid.Col span={{ base: 12, sm: 4 }}>
          <Box mah={275} style={{ overflowY: "auto" }} tabIndex={0}>
            <BinTable runs={runs} id={readout.id} />
          </Box>
        </Grid.Col>
      </Grid>
      <Note>
        The last bin may be shorter than the others. A latency counts from the start of its bin.
      </Note>
    </>
  );
}

function BinTable({ runs, id }: { runs: Measured[]; id: string }) {
  const rows = new Map<string, { start: number; values: (number | null | undefined)[] }>();
  for (const [place, run] of runs.entries()) {
    const values = valuesOf(run, id);
    for (const [bin, { start_s, end_s }] of run.bins.entries()) {
      const span = `${formatNumber(start_s, 3)}–${formatNumber(end_s, 3)}`;
      const row = rows.get(span) ?? { start: start_s, values: [] };
      row.values[place] = values[bin];
      rows.set(span, row);
    }
  }
  const titles = ["Bin (s)", ...(runs.length > 1 ? PAIR_TITLES : ["Value"])];
  return (
    <ReportTable label="By time bin" titles={titles} figures>
      <Table.Tbody>
        {[...rows]
          .sort(([, a], [, b]) => a.start - b.start)
          .map(([span, { values }]) => (
            <Table.Tr key={span}>
              <Table.Th scope="row" fw={400}>
                {span}
              </Table.Th>
              {runs.map(({ letter }, place) => (
                <Table.Td key={letter ?? ""}>{formatValue(values[place])}</Table.Td>
              ))}
            </Table.Tr>
          ))}
      </Table.Tbody>
    </ReportTable>
  );
}
