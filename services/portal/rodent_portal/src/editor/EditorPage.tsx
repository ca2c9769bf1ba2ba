import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { Outlet, useParams } from "react-router";
import { useSession } from "@/accounts/session";
import { useProject } from "@/api/access";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { FullPage } from "@/ui/FullPage";
import { Page } from "@/ui/Page";
import { Failure, Loaded, Waiting } from "@/ui/states";
import { Checking } from "./checks/Checking";
import { usePanel } from "./checks/panel";
import { EditorContext } from "./context";
import { Heading } from "./Heading";
import { KeptEdits } from "./saving/KeptEdits";
import { forget, type Kept, keptOn, shelfOf } from "./saving/keeping";
import { useKeptDraft } from "./saving/useKeptDraft";
import { experimentQuery } from "./saving/versions";

export function EditorPage() {
  const id = useParams().experimentId as string;
  const shelf = shelfOf(useSession().data?.id ?? "", id);
  const reference = api.useQuery("get", "/api/v1/reference", {}, { staleTime: Infinity });
  const experiment = useQuery(experimentQuery(id));
  const kept = useQuery({ queryKey: ["kept", shelf], queryFn: () => keptOn(shelf), gcTime: 0 });
  const failed = [experiment, reference].find((query) => query.error && !query.data);
  if (failed) {
    return (
      <Page title="This experiment cannot be opened" trail={[{ label: "Projects", to: "/" }]}>
        <Failure error={failed.error} retry={failed.refetch} />
      </Page>
    );
  }
  if (!experiment.data || !reference.data || !kept.data) return <Waiting />;
  return (
    <InProject
      key={shelf}
      newest={experiment.data}
      reference={reference.data}
      shelf={shelf}
      kept={kept.data}
      lookAgain={kept.refetch}
    />
  );
}

interface OpenedProps {
  newest: Api["Experiment"];
  reference: Api["Reference"];
  shelf: string;
  kept: Kept[];
  lookAgain: () => Promise<unknown>;
}

function InProject(props: OpenedProps) {
  return (
    <Loaded query={useProject(props.newest.project_id)}>
      {(project) => <Opened {...props} project={project} />}
    </Loaded>
  );
}

function Opened({
  newest,
  project,
  reference,
  shelf,
  kept,
  lookAgain,
}: OpenedProps & { project: Api["Project"] }) {
  const { draft, key, others, restore } = useKeptDraft(newest, shelf, kept);
  const editor = useMemo(() => ({ draft, project, reference }), [draft, project, reference]);
  useEffect(
    () => () => usePanel.setState({ chosen: undefined, jump: undefined, previewed: undefined }),
    [],
  );
  return (
    <EditorContext key={key} value={editor}>
      <Checking>
        <FullPage
          heading={
            <>
              <Heading />
              <KeptEdits
                others={others}
                onRestore={(chosen) => {
                  restore(chosen);
                  lookAgain();
                }}
                onDiscard={(chosen) => forget(chosen).then(lookAgain)}
              />
            </>
          }
        >
          <Outlet />
        </FullPage>
      </Checking>
    </EditorContext>
  );
}
