import { Table, Text } from "@mantine/core";
import type { Api } from "@/api/types";
import { labelWithUnit } from "@/measures/names";
import { Note, ReportTable } from "@/runs/results/parts";
import { formatNumber, formatPercent } from "@/ui/format";
import { Section } from "@/ui/Section";
import { animalsNeeded, chance, estimate, type Figure, starred } from "../words";
import type { ReadoutProps } from "./chart";

function Cell({ of: [value, limits], strong }: { of: Figure; strong?: boolean }) {
  return (
    <Table.Td style={{ whiteSpace: "nowrap", verticalAlign: "top" }} fw={strong ? 600 : undefined}>
      {value}
      {limits && (
        <Text c="dimmed" size="xs">
          {limits}
        </Text>
      )}
    </Table.Td>
  );
}

export function Effects({ record }: { record: Api["StudyRecord"] }) {
  const { plan, groups, readouts, sizes } = record;
  const names = groups.slice(1).map(starred);
  const needed = `Animals a group for ${formatPercent(plan.power.target, 1)} power`;
  return (
    <Section
      title="Effects and animals needed"
      description={`Each group less “${groups[0] && starred(groups[0])}”, in the whole pool of simulated animals, with 95% limits. Seeds are not animals, so no p-values are given.`}
    >
      <ReportTable
        label="Effects"
        titles={["Group", "Difference", "Hedges’ g", "Power as planned", needed]}
        figures
      >
        {readouts.map((readout) => (
          <Table.Tbody key={readout.id}>
            <Table.Tr>
              <Table.Th scope="rowgroup" colSpan={5}>
                {labelWithUnit(readout)}
                <Lacking readout={readout} />
              </Table.Th>
            </Table.Tr>
            {readout.comparisons.map((one, index) => (
              <Table.Tr key={one.group} data-readout={readout.id}>
                <Table.Th scope="row" fw={400} pl="lg">
                  {names[index]}
                </Table.Th>
                <Cell of={estimate(one.pool.difference)} />
                <Cell of={estimate(one.pool.hedges_g)} />
                <Cell of={chance(one.planned_power)} />
                <Cell of={animalsNeeded(one.needed, sizes)} strong />
              </Table.Tr>
            ))}
          </Table.Tbody>
        ))}
      </ReportTable>
      <Note>
        The limits are those of the simulation, and do not cover the model or the assumptions being
        wrong.
        {groups.some(({ assumed_effect }) => assumed_effect) &&
          " * Its treatment’s effect is the researcher’s assumption."}
      </Note>
    </Section>
  );
}

/** How much of the pool has no plain value, where any of it has none. */
function Lacking({ readout: { groups } }: { readout: Api["ReadoutResult"] }) {
  const sum = (key: "animals" | "censored" | "missing") =>
    groups.reduce((total, { pool }) => total + pool[key], 0);
  const [censored, missing] = [sum("censored"), sum("missing")];
  if (censored + missing === 0) return null;
  return (
    <Text span c="dimmed" size="xs" ml="xs">
      {formatNumber(censored || missing)} of {formatNumber(sum("animals"))}{" "}
      {censored ? "censored" : "without a value"}
    </Text>
  );
}

export function Samples({ record, readout }: ReadoutProps) {
  const { kind, horizon_s, groups } = readout;
  const isLatency = kind === "latency";
  const mean = { continuous: "mean", latency: "restricted mean", choice: "share" }[kind];
  const lacking = isLatency ? "Censored" : "No value";
  const count = ({ animals, censored, missing }: Api["Sample"]): Figure => [
    `${formatNumber(isLatency ? censored : missing)} of ${formatNumber(animals)}`,
  ];
  const names = record.groups.map(starred);
  return (
    <>
      <ReportTable
        label="By group"
        titles={[
          "Group",
          `Cohort’s ${mean}`,
          `${lacking} in the cohort`,
          `Pool’s ${mean}`,
          `${lacking} in the pool`,
        ]}
        figures
      >
        <Table.Tbody>
          {groups.map(({ group, cohort, pool }, index) => (
            <Table.Tr key={group}>
              <Table.Th scope="row">{names[index]}</Table.Th>
              <Cell of={estimate(cohort.mean)} />
              <Cell of={count(cohort)} />
              <Cell of={estimate(pool.mean)} />
              <Cell of={count(pool)} />
            </Table.Tr>
          ))}
        </Table.Tbody>
      </ReportTable>
      {isLatency ? (
        <Note>
          An animal for which it never happened is censored at the end of its run, and counts. Means
          are Kaplan-Meier’s, restricted to {formatNumber(horizon_s ?? 0)} s.
        </Note>
      ) : (
        groups.some(({ pool }) => pool.missing > 0) && (
          <Note>Animals without a value are left out of this read-out.</Note>
        )
      )}
    </>
  );
}
