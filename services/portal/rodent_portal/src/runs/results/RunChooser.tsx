import { Table } from "@mantine/core";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { RowLink, When } from "@/projects/parts";
import { formatNumber } from "@/ui/format";
import { Paged, type PagedQuery, paging } from "@/ui/PagedTable";
import { Section } from "@/ui/Section";
import { KindBadge } from "../KindBadge";
import { runInWords } from "../runInWords";
import { Note, ReportTable } from "./parts";

export function RunChooser({ run }: { run: Api["Run"] }) {
  const { experiment_id, project_id } = run;
  const ofExperiment = api.useInfiniteQuery(
    "get",
    "/api/v1/experiments/{experiment_id}/runs",
    { params: { path: { experiment_id } } },
    paging,
  );
  const ofProject = api.useInfiniteQuery(
    "get",
    "/api/v1/projects/{project_id}/runs",
    { params: { path: { project_id } } },
    paging,
  );
  return (
    <>
      <Section
        title="Runs of this experiment"
        description="Choose a finished run to see beside this one."
      >
        <Choices query={ofExperiment} isOffered={(other) => other.id !== run.id} />
      </Section>
      <Section
        title="Runs of other experiments"
        description="Their regions and sources are matched with this run's by id."
      >
        <Choices query={ofProject} isOffered={(other) => other.experiment_id !== experiment_id} />
      </Section>
    </>
  );
}

interface ChoicesProps {
  query: PagedQuery<Api["RunSummary"]>;
  isOffered: (run: Api["RunSummary"]) => boolean;
}

function Choices({ query, isOffered }: ChoicesProps) {
  const none = (
    <Note>{query.hasNextPage ? "None among the newest runs." : "None to choose yet."}</Note>
  );
  return (
    <Paged query={query} empty={none}>
      {(runs) => {
        const offered = runs.filter((run) => run.state === "done" && isOffered(run));
        if (offered.length === 0) return none;
        return (
          <ReportTable label="Runs" titles={["Run", "Version", "Steps", "Submitted"]} figures>
            <Table.Tbody>
              {offered.map((run) => (
                <Table.Tr key={run.id}>
                  <Table.Th scope="row">
                    <RowLink to={`?with=${run.id}`}>{runInWords(run)}</RowLink>{" "}
                    {!run.simulated && <KindBadge simulated={false} />}
                  </Table.Th>
                  <Table.Td>{run.version}</Table.Td>
                  <Table.Td>{formatNumber(run.steps)}</Table.Td>
                  <Table.Td>
                    <When time={run.created_at} />
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </ReportTable>
        );
      }}
    </Paged>
  );
}
