import { Box, Container, Group, Stack } from "@mantine/core";
import { Footprints, Layers, Play } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { whyNot } from "@/api/access";
import { api } from "@/api/client";
import { useDraft, useEditor } from "@/editor/context";
import { Heading } from "@/projects/work/Heading";
import { BatchTable, RunTable } from "@/projects/work/tables";
import { watching } from "@/projects/work/work";
import { GuardedButton } from "@/ui/guarded";
import { NewBatchDialog, NewRunDialog } from "./submitting/dialogs";

export function WorkPage() {
  const { project } = useEditor();
  const ours = { params: { path: { experiment_id: useDraft((draft) => draft.saved.id) } } };
  const batches = api.useInfiniteQuery(
    "get",
    "/api/v1/experiments/{experiment_id}/batches",
    ours,
    watching,
  );
  const runs = api.useInfiniteQuery(
    "get",
    "/api/v1/experiments/{experiment_id}/runs",
    ours,
    watching,
  );
  const [dialog, setDialog] = useState<"batch" | "run">();
  const navigate = useNavigate();
  const close = () => setDialog(undefined);
  const refusal = whyNot(project, "researcher");
  return (
    <Box pos="relative" style={{ overflowY: "auto" }}>
      <Container size="lg" py="lg">
        <Stack gap="xl">
          <Stack gap="xs">
            <Heading
              title="Batches"
              about="Many seeds and variants, with a summary of each simulated run."
            >
              <GuardedButton
                leftSection={<Layers />}
                whyNot={refusal}
                onClick={() => setDialog("batch")}
              >
                New batch
              </GuardedButton>
            </Heading>
            <BatchTable project={project} query={batches} />
          </Stack>
          <Stack gap="xs">
            <Heading
              title="Runs"
              about="Single trials, simulated or tracked, with every step recorded."
            >
              <Group gap="xs">
                <GuardedButton
                  variant="default"
                  leftSection={<Footprints />}
                  whyNot={refusal}
                  onClick={() => navigate("import")}
                >
                  Import a track
                </GuardedButton>
                <GuardedButton
                  variant="default"
                  leftSection={<Play />}
                  whyNot={refusal}
                  onClick={() => setDialog("run")}
                >
                  New run
                </GuardedButton>
              </Group>
            </Heading>
            <RunTable project={project} query={runs} />
          </Stack>
        </Stack>
      </Container>
      {dialog === "batch" && <NewBatchDialog onClose={close} />}
      {dialog === "run" && <NewRunDialog onClose={close} />}
    </Box>
  );
}
