import { Group, Title } from "@mantine/core";
import { PencilRuler, SlidersHorizontal } from "lucide-react";
import { useMemo, useState } from "react";
import { Outlet, useParams } from "react-router";
import { useProject } from "@/api/access";
import { api } from "@/api/client";
import { useReference } from "@/api/reference";
import type { Api } from "@/api/types";
import { LinkTabs } from "@/ui/LinkTabs";
import { Trail, usePageTitle } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { Checking } from "./checks/Checking";
import { EditorContext, useDraft, useEditor } from "./context";
import { createDraft } from "./draft";
import classes from "./Editor.module.css";

const TABS = [
  { to: "setup", label: "Set-up", icon: <SlidersHorizontal /> },
  { to: "arena", label: "Arena", icon: <PencilRuler /> },
];

export function EditorPage() {
  const path = { experiment_id: useParams().experimentId as string };
  const query = api.useQuery(
    "get",
    "/api/v1/experiments/{experiment_id}",
    { params: { path } },
    { gcTime: 0 },
  );
  return <Loaded query={query}>{(saved) => <InProject key={saved.id} saved={saved} />}</Loaded>;
}

function InProject({ saved }: { saved: Api["Experiment"] }) {
  return (
    <Loaded query={useProject(saved.project_id)}>
      {(project) => <Opened saved={saved} project={project} />}
    </Loaded>
  );
}

function Opened({ saved, project }: { saved: Api["Experiment"]; project: Api["Project"] }) {
  const reference = useReference();
  const [draft] = useState(() => createDraft({ saved, document: saved.document }));
  const editor = useMemo(() => ({ draft, project, reference }), [draft, project, reference]);
  return (
    <EditorContext value={editor}>
      <Checking>
        <div className={classes.editor}>
          <Heading />
          <Outlet />
        </div>
      </Checking>
    </EditorContext>
  );
}

function Heading() {
  const { project } = useEditor();
  const name = useDraft((draft) => draft.document.name);
  usePageTitle(name);
  return (
    <div className={classes.heading}>
      <Group px="md" pt="xs" justify="space-between" wrap="nowrap">
        <div>
          <Trail
            crumbs={[
              { label: "Projects", to: "/" },
              { label: project.name, to: `/projects/${project.id}` },
            ]}
          />
          <Title order={1} size="h2" lineClamp={1}>
            {name}
          </Title>
        </div>
      </Group>
      <LinkTabs label="Parts of the experiment" tabs={TABS} />
    </div>
  );
}
