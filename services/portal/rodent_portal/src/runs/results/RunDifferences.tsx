import { Button, Table } from "@mantine/core";
import { useState } from "react";
import { api } from "@/api/client";
import { placeInWords, Value } from "@/editor/history/Differences";
import { counted } from "@/ui/format";
import { Section } from "@/ui/Section";
import { Loaded } from "@/ui/states";
import { Note, ReportTable } from "./parts";
import { PAIR_TITLES, type Shown } from "./shown";

const [FIRST_ROWS, MORE_ROWS] = [6, 100];

/** What only a track or only a simulation has, and so always differs between the two. */
const OF_ONE_KIND = /^(track$|controller\.(?!type$))/;

const place = (path: string) => placeInWords(path.replace(/^changes\./, "interventions.step "));

export function RunDifferences({ runs: [{ run: a }, { run: b }] }: { runs: [Shown, Shown] }) {
  const query = api.useQuery(
    "get",
    "/api/v1/runs/{run_id}/differences",
    { params: { path: { run_id: a.id }, query: { other: b.id } } },
    { staleTime: Infinity },
  );
  const [shown, setShown] = useState(FIRST_ROWS);
  const isMixed = (a.seed === null) !== (b.seed === null);
  const seeds = a.seed === b.seed ? [] : [{ path: "seed", before: a.seed, after: b.seed }];
  return (
    <Section
      title="What differs"
      description="In their seeds, lengths, controllers, interventions and documents."
    >
      <Loaded query={query}>
        {(found) => {
          const rows = isMixed
            ? found.filter(({ path }) => !OF_ONE_KIND.test(path))
            : [...seeds, ...found];
          if (rows.length === 0) return <Note>Nothing: both were set up in the same way.</Note>;
          return (
            <>
              <ReportTable label="Differences" titles={["Value", ...PAIR_TITLES]}>
                <Table.Tbody>
                  {rows.slice(0, shown).map(({ path, before, after }) => (
                    <Table.Tr key={path}>
                      <Table.Th scope="row" w="36%">
                        {place(path)}
                      </Table.Th>
                      <Table.Td w="32%">
                        <Value of={before} />
                      </Table.Td>
                      <Table.Td>
                        <Value of={after} />
                      </Table.Td>
                    </Table.Tr>
                  ))}
                </Table.Tbody>
              </ReportTable>
              {rows.length > shown && (
                <Button
                  variant="default"
                  size="xs"
                  mx="auto"
                  onClick={() => setShown(shown + MORE_ROWS)}
                >
                  Show more ({counted(rows.length, "difference")} in all)
                </Button>
              )}
            </>
          );
        }}
      </Loaded>
    </Section>
  );
}
