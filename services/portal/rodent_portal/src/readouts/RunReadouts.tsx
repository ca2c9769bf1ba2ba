import { Group, Table, Text } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { formatChange, formatValue, labelWithUnit, readoutName } from "@/measures/names";
import { Note, ReportTable } from "@/runs/results/parts";
import { Letter, PAIR_TITLES, type Shown } from "@/runs/results/shown";
import { Section } from "@/ui/Section";
import { Failure, Waiting } from "@/ui/states";
import { ByBin, type Measured } from "./ByBin";

/** One run's read-outs, or those of two side by side. */
export function RunReadouts({ runs }: { runs: Shown[] }) {
  const { measured, failed } = useQueries({
    queries: runs.map(({ run }) =>
      api.queryOptions(
        "get",
        "/api/v1/runs/{run_id}/readouts",
        { params: { path: { run_id: run.id } } },
        { staleTime: Infinity },
      ),
    ),
    combine: (replies) => ({
      measured: replies.flatMap(({ data }, n) =>
        data ? { ...data, letter: runs[n]?.letter } : [],
      ),
      failed: replies.find(({ error }) => error),
    }),
  });
  if (!runs.some(({ recording }) => recording.document.readouts))
    return (
      <Section
        title="Read-outs"
        description="None were declared. Add some in the experiment’s set-up, and later runs have them."
      />
    );
  return (
    <Section title="Read-outs" description="The measures that the experiment declares.">
      {failed && <Failure error={failed.error} retry={failed.refetch} />}
      {measured.length === runs.length ? <Tables runs={measured} /> : !failed && <Waiting />}
    </Section>
  );
}

function Tables({ runs }: { runs: Measured[] }) {
  const every = runs.flatMap(({ readouts }) => readouts);
  const firsts = every.filter((one) => one === every.find(({ id }) => id === one.id));
  const titles = runs.length > 1 ? [...PAIR_TITLES, "B − A"] : ["Value"];
  return (
    <>
      <ReportTable label="Read-outs" titles={["Read-out", ...titles]} figures>
        <Table.Tbody>
          {firsts.map((first) => (
            <Row key={first.id} first={first} runs={runs} />
          ))}
        </Table.Tbody>
      </ReportTable>
      {runs.some(({ bins }) => bins.length > 0) ? (
        <ByBin runs={runs} readouts={firsts} />
      ) : (
        <Note>
          To have them over time too, set time bins in the experiment’s set-up before a run.
        </Note>
      )}
    </>
  );
}

/** Values that are defined differently are not subtracted, and each says what it is. */
function Row({ first, runs }: { first: Api["RunReadout"]; runs: Measured[] }) {
  const own = runs.map(({ readouts }) => readouts.find(({ id }) => id === first.id));
  const isAlike = own.every((one) => !one || one.definition === first.definition);
  return (
    <Table.Tr data-readout={first.id}>
      <Table.Th scope="row" w="64%" style={{ whiteSpace: "normal", overflowWrap: "anywhere" }}>
        {labelWithUnit(readoutName(first))}
        {(isAlike ? [first] : own).map((one, n) => (
          <Group key={runs[n]?.letter ?? ""} gap={6} wrap="nowrap" align="baseline">
            {!isAlike && <Letter letter={runs[n]?.letter} />}
            <Text size="xs" c="dimmed">
              {one?.definition}
            </Text>
          </Group>
        ))}
      </Table.Th>
      {own.map((one, n) => (
        <Table.Td key={runs[n]?.letter ?? ""}>
          {formatValue(one?.value, one?.type === "latency")}
        </Table.Td>
      ))}
      {runs.length > 1 && (
        <Table.Td>{isAlike ? formatChange(own[0]?.value, own[1]?.value) : "–"}</Table.Td>
      )}
    </Table.Tr>
  );
}
