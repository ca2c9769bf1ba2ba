import { Accordion, Text, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Trash2 } from "lucide-react";
import { useNavigate, useParams } from "react-router";
import { useProject, whyNot } from "@/api/access";
import { api, http } from "@/api/client";
import type { Api } from "@/api/types";
import { DeleteByName } from "@/ui/dialogs";
import { formatTime } from "@/ui/format";
import { GuardedButton } from "@/ui/guarded";
import { notifyDone } from "@/ui/notify";
import { Page } from "@/ui/Page";
import { Paged, paging } from "@/ui/PagedTable";
import { Loaded } from "@/ui/states";
import { authorOf, type Version } from "./facts";
import { LearningCurves } from "./LearningCurves";
import { forgetModelLists, refreshModels } from "./queries";
import { UploadButton } from "./UploadButton";
import { VersionItem } from "./VersionItem";

type Model = Api["RegisteredModel"];

export function ModelPage() {
  const path = { model_id: useParams().modelId as string };
  const model = api.useQuery("get", "/api/v1/models/{model_id}", { params: { path } });
  if (model.data) return <FoundModel key={model.data.id} model={model.data} />;
  return (
    <Page title="Model" trail={[{ label: "Projects", to: "/" }]}>
      <Loaded query={model}>{() => null}</Loaded>
    </Page>
  );
}

function FoundModel({ model }: { model: Model }) {
  const project = useProject(model.project_id);
  const params = { path: { model_id: model.id } };
  const versions = api.useInfiniteQuery(
    "get",
    "/api/v1/models/{model_id}/versions",
    { params },
    paging,
  );
  const [deleting, { open, close }] = useDisclosure();
  const navigate = useNavigate();
  const list = `/projects/${model.project_id}/models`;

  async function leave() {
    forgetModelLists();
    await navigate(list, { replace: true });
    notifyDone("The model is deleted.");
  }
  async function deleteModel(typed: string) {
    if (typed.trim() !== model.name) throw new Error("That is not the model's name.");
    await http.DELETE("/api/v1/models/{model_id}", { params });
    await leave();
  }

  return (
    <Loaded query={project}>
      {(project) => (
        <Page
          title={model.name}
          description={`${authorOf(model)} began it on ${formatTime(model.created_at)}.`}
          trail={[
            { label: "Projects", to: "/" },
            { label: project.name, to: `/projects/${project.id}` },
            { label: "Models", to: list },
          ]}
          actions={
            <>
              <GuardedButton
                variant="default"
                leftSection={<Trash2 />}
                whyNot={whyNot(project, "lead")}
                onClick={open}
              >
                Delete
              </GuardedButton>
              <UploadButton project={project} model={model.name} />
            </>
          }
        >
          <Paged query={versions} empty={<Text>This model has been deleted.</Text>}>
            {(items: Version[]) => (
              <>
                <LearningCurves versions={items} />
                <Title order={2} mt="sm">
                  Versions
                </Title>
                <Accordion
                  key={items[0]?.id}
                  multiple
                  variant="separated"
                  order={3}
                  keepMounted={false}
                  defaultValue={items.slice(0, 1).map(({ id }) => id)}
                >
                  {items.map((version) => (
                    <VersionItem
                      key={version.id}
                      project={project}
                      version={version}
                      isOnly={items.length === 1}
                      onDeleted={items.length === 1 ? leave : refreshModels}
                    />
                  ))}
                </Accordion>
              </>
            )}
          </Paged>
          {deleting && (
            <DeleteByName kind="model" name={model.name} onDelete={deleteModel} onClose={close}>
              All its versions go with it. It is refused if a run or a batch has used any of them.
            </DeleteByName>
          )}
        </Page>
      )}
    </Loaded>
  );
}
