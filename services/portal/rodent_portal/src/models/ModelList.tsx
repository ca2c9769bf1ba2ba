import { Anchor, Group, Stack, Text } from "@mantine/core";
import { BrainCircuit } from "lucide-react";
import { Link } from "react-router";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { formatTime } from "@/ui/format";
import { PagedTable, paging } from "@/ui/PagedTable";
import { Empty } from "@/ui/states";
import { authorOf } from "./facts";
import { UploadButton } from "./UploadButton";

export function ModelList({ project }: { project: Api["Project"] }) {
  const models = api.useInfiniteQuery(
    "get",
    "/api/v1/projects/{project_id}/models",
    { params: { path: { project_id: project.id } } },
    paging,
  );
  return (
    <Stack gap="sm">
      <Group justify="space-between">
        <Text c="dimmed" size="sm">
          Trained controllers, which can steer the rat in place of the baseline.
        </Text>
        <UploadButton project={project} />
      </Group>
      <PagedTable
        label="Models"
        query={models}
        empty={
          <Empty icon={<BrainCircuit />} title="No models yet">
            Upload an ONNX file, or train a model in Python and call project.save_model, which also
            keeps its learning curve.
          </Empty>
        }
        columns={[
          {
            title: "Name",
            cell: ({ id, name }) => (
              <Anchor component={Link} to={`/models/${id}`} size="sm" fw={500}>
                {name}
              </Anchor>
            ),
          },
          { title: "Newest version", cell: (model) => model.newest_version },
          { title: "Begun by", cell: authorOf },
          { title: "Created", cell: (model) => formatTime(model.created_at) },
        ]}
      />
    </Stack>
  );
}
