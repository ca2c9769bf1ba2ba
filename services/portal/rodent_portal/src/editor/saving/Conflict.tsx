import { Anchor, Paper, Radio, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { http, replyOf } from "@/api/client";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { formatTime } from "@/ui/format";
import { Loaded } from "@/ui/states";
import { useEditor } from "../context";
import { placeInWords, Value } from "../history/Differences";
import { EXPERIMENT } from "./versions";

interface ConflictProps {
  /** Called once the draft holds both edits, and stands on the newest version. */
  onCombined: () => void;
  onSaveAsNew: () => void;
  onClose: () => void;
}

export function Conflict({ onCombined, onSaveAsNew, onClose }: ConflictProps) {
  const { draft } = useEditor();
  const [{ saved, document }] = useState(draft.getState);
  const [keepTheirs, setKeepTheirs] = useState<string[]>([]);

  function merge(newest: Api["Experiment"], keep_theirs: string[]) {
    const body = { base: saved.document, mine: document, theirs: newest.document, keep_theirs };
    return replyOf(http.POST("/api/v1/edits/merge", { body }));
  }

  const query = useQuery({
    queryKey: ["conflict", saved.id, saved.version],
    gcTime: 0,
    staleTime: Infinity,
    async queryFn() {
      const newest = await replyOf(
        http.GET(EXPERIMENT, { params: { path: { experiment_id: saved.id } } }),
      );
      return { newest, ...(await merge(newest, [])) };
    },
  });

  async function combine() {
    if (!query.data) throw new Error("The other version has not loaded yet.");
    const { newest } = query.data;
    draft.getState().restart(newest, (await merge(newest, keepTheirs)).document);
    onCombined();
  }

  return (
    <FormDialog
      title="A newer version was saved meanwhile"
      action="Combine and save"
      size="lg"
      onSubmit={combine}
      onClose={onClose}
    >
      <Loaded query={query}>
        {({ newest, clashes, renamed }) => (
          <>
            <Text size="sm">
              You edited version {saved.version}, and version {newest.version} was saved on{" "}
              {formatTime(newest.updated_at)}.{" "}
              {clashes.length
                ? "Both changed the values below, so choose for each. All other edits of both are kept."
                : "They change different things, so the edits of both can be kept."}
            </Text>
            {renamed.length > 0 && (
              <Text size="sm">
                Both added objects with the same ids, so there will be two of each. Yours are
                renamed:{" "}
                {renamed
                  .map(({ kind, before, after }) => `${kind} ${before} to ${after}`)
                  .join(", ")}
                .
              </Text>
            )}
            {clashes.map(({ path, mine, theirs }) => (
              <Paper key={path} p="sm">
                <Radio.Group
                  label={placeInWords(path)}
                  value={keepTheirs.includes(path) ? "theirs" : "mine"}
                  onChange={(side) =>
                    setKeepTheirs(
                      side === "theirs"
                        ? [...keepTheirs, path]
                        : keepTheirs.filter((other) => other !== path),
                    )
                  }
                >
                  <Stack gap="xs" mt="xs">
                    <Radio
                      value="mine"
                      label={
                        <>
                          Mine: <Value of={mine} />
                        </>
                      }
                    />
                    <Radio
                      value="theirs"
                      label={
                        <>
                          Theirs: <Value of={theirs} />
                        </>
                      }
                    />
                  </Stack>
                </Radio.Group>
              </Paper>
            ))}
          </>
        )}
      </Loaded>
      <Text size="sm">
        Or leave their version alone, and{" "}
        <Anchor component="button" type="button" inherit underline="always" onClick={onSaveAsNew}>
          save yours as a new experiment
        </Anchor>
        .
      </Text>
    </FormDialog>
  );
}
