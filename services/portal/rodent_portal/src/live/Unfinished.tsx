import { Group, Paper, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { whyNot } from "@/api/access";
import { allPages } from "@/api/allPages";
import { http } from "@/api/client";
import { useDraft, useEditor } from "@/editor/context";
import { formatNumber, formatTime } from "@/ui/format";
import { GuardedButton } from "@/ui/guarded";
import { Loaded } from "@/ui/states";
import { Titled } from "./Switches";

const LIST = "/api/v1/projects/{project_id}/live-runs";

/** The experiment's live runs that nobody has ended. */
export function Unfinished() {
  const [{ project }, navigate] = [useEditor(), useNavigate()];
  const experimentId = useDraft(({ saved }) => saved.id);
  const path = { project_id: project.id };
  const runs = useQuery({
    queryKey: ["all", LIST, project.id],
    queryFn: () => allPages((query) => http.GET(LIST, { params: { path, query } })),
    select: (all) => all.filter((run) => run.experiment_id === experimentId),
    gcTime: 0,
  });
  return (
    <Titled title="Unfinished live runs">
      <Loaded query={runs}>
        {(found) => (
          <>
            <Text size="sm" c="dimmed">
              {found.length === 0
                ? "There are none. Start a run to watch the rat, and to switch doors and sources as it goes."
                : "Each is kept for at least a day. Taking one up disconnects anyone who is watching it."}
            </Text>
            {found.map((run) => (
              <Paper key={run.id} p="xs">
                <Group justify="space-between" gap={4}>
                  <Text size="sm" fw={600}>
                    Step {formatNumber(run.step)} of {formatNumber(run.steps)}
                  </Text>
                  <GuardedButton
                    size="compact-xs"
                    variant="light"
                    whyNot={whyNot(project, "researcher")}
                    onClick={() => navigate(`?live=${run.id}`, { replace: true })}
                  >
                    Take up
                  </GuardedButton>
                </Group>
                <Text size="xs" c="dimmed" mt={4} style={{ overflowWrap: "anywhere" }}>
                  Version {run.version}, {formatTime(run.updated_at)}
                  {run.author && `, by ${run.author}`}
                </Text>
              </Paper>
            ))}
          </>
        )}
      </Loaded>
    </Titled>
  );
}
