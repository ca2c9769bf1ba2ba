import { useDisclosure } from "@mantine/hooks";
import { FlaskConical, Plus } from "lucide-react";
import { whyNot } from "@/api/access";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { GuardedButton } from "@/ui/guarded";
import { type Column, PagedTable, paging } from "@/ui/PagedTable";
import { Empty } from "@/ui/states";
import { inProject, useOpenProject } from "../context";
import { EVERY_SCOPE } from "../members/roles";
import { authorOf, RowLink, TabHeading, When } from "../parts";
import { NewExperimentDialog } from "../starting/NewExperimentDialog";
import { ExperimentActions } from "./ExperimentActions";

const COLUMNS: Column<Api["ExperimentSummary"]>[] = [
  {
    title: "Name",
    cell: ({ id, name }) => <RowLink to={`/experiments/${id}`}>{name.trim() || "Unnamed"}</RowLink>,
  },
  { title: "Version", cell: ({ version }) => version },
  { title: "Last saved", cell: ({ updated_at }) => <When time={updated_at} /> },
  { title: "Created by", cell: authorOf },
  { title: "Actions", actions: true, cell: (row) => <ExperimentActions experiment={row} /> },
];

export function ExperimentsTab() {
  const project = useOpenProject();
  const query = api.useInfiniteQuery(
    "get",
    "/api/v1/projects/{project_id}/experiments",
    inProject(project),
    paging,
  );
  const [creating, { open, close }] = useDisclosure();
  return (
    <>
      <TabHeading
        action={
          <GuardedButton
            leftSection={<Plus />}
            whyNot={whyNot(project, ...EVERY_SCOPE)}
            onClick={open}
          >
            New experiment
          </GuardedButton>
        }
      >
        An experiment is an arena, a rat and its stimuli. Each save is kept as a version.
      </TabHeading>
      <PagedTable
        label="Experiments"
        query={query}
        columns={COLUMNS}
        empty={
          <Empty icon={<FlaskConical />} title="No experiments yet">
            An experiment starts from a template, a blank floor or a file.
          </Empty>
        }
      />
      {creating && <NewExperimentDialog project={project} onClose={close} />}
    </>
  );
}
