import { Anchor, Checkbox, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Footprints } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { allPages } from "@/api/allPages";
import { http, replyOf } from "@/api/client";
import type { Api } from "@/api/types";
import { UnsavedEdits } from "@/batches/submitting/SubmissionFields";
import { useRequest } from "@/batches/submitting/useSubmission";
import { useDraft } from "@/editor/context";
import { EXPERIMENT } from "@/editor/saving/versions";
import { Detail } from "@/projects/parts";
import { sourceInWords } from "@/runs/runInWords";
import { fitAddress } from "@/studies/tables";
import { FormDialog } from "@/ui/dialogs";
import { counted, formatTime } from "@/ui/format";
import { Empty, Loaded } from "@/ui/states";

const USES = { runs: "Fit to", held_out: "Hold out" } as const;
type Use = keyof typeof USES;
type Uses = Record<string, Use | undefined>;

export function NewFitDialog({ onClose }: { onClose: () => void }) {
  const [navigate, request] = [useNavigate(), useRequest()];
  const { id, project_id, version } = useDraft((draft) => draft.saved);
  const tracks = useQuery({
    queryKey: ["tracks", project_id],
    gcTime: 0,
    queryFn: () =>
      allPages((page) =>
        http.GET("/api/v1/projects/{project_id}/runs", {
          params: { path: { project_id }, query: { ...page, origin: "track" } },
        }),
      ),
  });
  const [uses, setUses] = useState<Uses>({});
  const chosen = (use: Use) => Object.keys(uses).filter((run) => uses[run] === use);

  async function submit() {
    const body = { version, runs: chosen("runs"), held_out: chosen("held_out") };
    await navigate(fitAddress(await replyOf(http.POST(`${EXPERIMENT}/fits`, request(body)))));
  }

  return (
    <FormDialog
      title="New fit"
      action="Queue the fit"
      size="lg"
      whyNot={chosen("runs").length === 0 && "Choose a track to fit to."}
      onSubmit={submit}
      onClose={onClose}
    >
      <Text size="sm">
        This tunes the baseline rat of version {version} to control animals that were filmed in its
        arena. It changes no experiment until you save the result.
      </Text>
      <UnsavedEdits />
      <Loaded query={tracks}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon={<Footprints />} title="This project has no tracks yet">
              <Anchor
                component={Link}
                to={`/experiments/${id}/results/import`}
                inherit
                underline="always"
              >
                Import a track
              </Anchor>{" "}
              of each control animal, and come back.
            </Empty>
          ) : (
            <>
              <Tracks
                tracks={all.toSorted(
                  (a, b) => Number(b.experiment_id === id) - Number(a.experiment_id === id),
                )}
                uses={uses}
                onChange={setUses}
              />
              <Text size="sm" c="dimmed">
                Three tracks or more also give the variation between animals. The fit is judged on
                the tracks that you hold out, or else on a quarter of each.
              </Text>
            </>
          )
        }
      </Loaded>
    </FormDialog>
  );
}

interface TracksProps {
  tracks: Api["RunSummary"][];
  uses: Uses;
  onChange: (uses: Uses) => void;
}

function Tracks({ tracks, uses, onChange }: TracksProps) {
  const offered = tracks.filter(({ id }) => uses[id] !== "held_out");
  const fitted = offered.filter(({ id }) => uses[id]).length;
  const give = (runs: Api["RunSummary"][], use: Use | undefined) =>
    onChange({ ...uses, ...Object.fromEntries(runs.map(({ id }) => [id, use])) });
  return (
    <>
      <Table.ScrollContainer minWidth={0} maxHeight={340} type="native">
        <Table aria-label="Tracks" stickyHeader>
          <Table.Thead>
            <Table.Tr c="dimmed" fz="xs">
              <Table.Th>Track</Table.Th>
              {Object.values(USES).map((title) => (
                <Table.Th key={title} w={80}>
                  {title}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {tracks.map((run) => (
              <Table.Tr key={run.id}>
                <Table.Th scope="row" fw={500} style={{ overflowWrap: "anywhere" }}>
                  {sourceInWords(run)}
                  <Detail>
                    {run.experiment_name} · {counted(run.steps, "sample")} ·{" "}
                    {formatTime(run.created_at)}
                  </Detail>
                </Table.Th>
                {(Object.keys(USES) as Use[]).map((use) => (
                  <Table.Td key={use}>
                    <Checkbox
                      aria-label={`${USES[use]} ${sourceInWords(run)}`}
                      checked={uses[run.id] === use}
                      onChange={({ target }) => give([run], target.checked ? use : undefined)}
                    />
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
      <Checkbox
        label="Fit to all that are not held out"
        checked={fitted > 0 && fitted === offered.length}
        indeterminate={fitted > 0 && fitted < offered.length}
        onChange={({ target }) => give(offered, target.checked ? "runs" : undefined)}
      />
    </>
  );
}
