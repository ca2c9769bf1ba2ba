import { Badge, Button, Menu, Table, Text } from "@mantine/core";
import { CopyPlus, Download } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate, useParams } from "react-router";
import { useProject, whyNot } from "@/api/access";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { OverrideList } from "@/batches/Design";
import { Warnings } from "@/batches/Warnings";
import { NotDone } from "@/projects/work/NotDone";
import { StateBadge } from "@/projects/work/StateBadge";
import { useWatched } from "@/projects/work/useWatched";
import { WorkActions } from "@/projects/work/WorkActions";
import { submittedInWords } from "@/projects/work/work";
import { ReportTable } from "@/runs/results/parts";
import { GuardedButton } from "@/ui/guarded";
import { Page } from "@/ui/Page";
import { Section } from "@/ui/Section";
import { Failure, Waiting } from "@/ui/states";
import { FILES, fileAddress } from "./files";
import { Results } from "./results/Results";

export function StudyPage() {
  const study_id = useParams().studyId as string;
  const { data, error, refetch } = useWatched(
    api.queryOptions("get", "/api/v1/studies/{study_id}", { params: { path: { study_id } } }),
    `/api/v1/studies/${study_id}/events`,
  );
  const failure = <Failure error={error} retry={refetch} />;
  if (data) return <Opened key={data.id} study={data} failure={failure} />;
  if (!error) return <Waiting />;
  return (
    <Page title="This study cannot be opened" trail={[{ label: "Projects", to: "/" }]}>
      {failure}
    </Page>
  );
}

function Opened({ study, failure }: { study: Api["Study"]; failure: ReactNode }) {
  const navigate = useNavigate();
  const project = useProject(study.project_id).data;
  const list = `/experiments/${study.experiment_id}/studies`;
  return (
    <Page
      title={study.name || "Unnamed"}
      description={`A study of ${submittedInWords(study)}`}
      trail={[
        { label: project?.name ?? "Project", to: `/projects/${study.project_id}` },
        { label: study.experiment_name, to: list },
      ]}
      actions={
        <>
          <span role="status" aria-label="State">
            <StateBadge state={study.state} />
          </span>
          <Badge>Simulated</Badge>
          {study.state === "done" && <Downloads id={study.id} />}
          {project && (
            <>
              <GuardedButton
                variant="default"
                leftSection={<CopyPlus />}
                whyNot={whyNot(project, "researcher")}
                onClick={() => navigate(`${list}/new?from=${study.id}`)}
              >
                Use this design
              </GuardedButton>
              <WorkActions
                kind="study"
                work={study}
                project={project}
                labelled
                onDeleted={() => navigate(list)}
              />
            </>
          )}
        </>
      }
    >
      {failure}
      <Warnings of="This study" warnings={study.warnings} />
      {study.state === "done" ? <Results id={study.id} /> : <NotDone kind="study" work={study} />}
      <Design study={study} />
    </Page>
  );
}

function Design({ study: { design, groups, version } }: { study: Api["Study"] }) {
  return (
    <Section
      title="Design"
      description={`The control is “${groups[0]}”. The seed is ${design.seed}.`}
    >
      {design.notes && (
        <Text size="sm" style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
          {design.notes}
        </Text>
      )}
      <ReportTable
        label="Groups"
        titles={["Group", "Animals", `Differences from version ${version}`]}
      >
        <Table.Tbody>
          {design.groups.map(({ name, animals, overrides }) => (
            <Table.Tr key={name}>
              <Table.Th scope="row">{name}</Table.Th>
              <Table.Td>{animals ?? design.animals}</Table.Td>
              <Table.Td>
                <OverrideList of={overrides} />
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </ReportTable>
    </Section>
  );
}

function Downloads({ id }: { id: string }) {
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" leftSection={<Download />}>
          Download
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries(FILES).map(([name, about]) => (
          <Menu.Item key={name} component="a" download href={fileAddress(id, name)}>
            {about}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
