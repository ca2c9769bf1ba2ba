import { Table } from "@mantine/core";
import { describeMeasure, formatChange, formatMeasure, labelWithUnit } from "@/measures/names";
import { Section } from "@/ui/Section";
import { ReportTable } from "./parts";
import { PAIR_TITLES, type Shown } from "./shown";

const ORDER = ["total", "region", "source", "response", "trigger"];

export function AllMeasures({ runs }: { runs: [Shown, Shown] }) {
  const [a, b] = [runs[0].recording, runs[1].recording];
  const measures = Object.keys({ ...a.measures, ...b.measures })
    .map((name) => ({ name, ...describeMeasure((name in a.measures ? a : b).document, name) }))
    .filter(({ kind }) => ORDER.includes(kind))
    .sort((one, other) => ORDER.indexOf(one.kind) - ORDER.indexOf(other.kind));
  const groups = new Map<string, typeof measures>();
  for (const measure of measures) {
    const key = `${measure.kind} ${measure.id}`;
    groups.set(key, [...(groups.get(key) ?? []), measure]);
  }
  return (
    <Section
      title="All measures"
      description="All but the read-outs. A dash stands where a run lacks the measure."
    >
      <ReportTable label="All measures" titles={["Measure", ...PAIR_TITLES, "B − A"]} figures>
        {[...groups].map(([key, members]) => (
          <Table.Tbody key={key}>
            <Table.Tr>
              <Table.Th scope="rowgroup" colSpan={4}>
                {members[0]?.group}
              </Table.Th>
            </Table.Tr>
            {members.map(({ name, ...measure }) => (
              <Table.Tr key={name} data-measure={name}>
                <Table.Th scope="row" fw={400} pl="lg">
                  {labelWithUnit(measure)}
                </Table.Th>
                <Table.Td>{formatMeasure(name, a.measures[name])}</Table.Td>
                <Table.Td>{formatMeasure(name, b.measures[name])}</Table.Td>
                <Table.Td>{formatChange(a.measures[name], b.measures[name])}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        ))}
      </ReportTable>
    </Section>
  );
}
