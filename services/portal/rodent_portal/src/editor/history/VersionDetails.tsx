import {
  Box,
  Button,
  Group,
  NumberInput,
  Paper,
  SimpleGrid,
  Stack,
  Text,
  Title,
} from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download, History } from "lucide-react";
import { useState } from "react";
import { whyNot } from "@/api/access";
import { api, http, refresh, replyOf } from "@/api/client";
import type { Api } from "@/api/types";
import { needsBetween } from "@/document/schema";
import { textOf } from "@/document/text";
import { Picture } from "@/plan/Picture";
import { download } from "@/ui/download";
import { GuardedButton } from "@/ui/guarded";
import { notifyDone } from "@/ui/notify";
import { Failure, Loaded } from "@/ui/states";
import { useDraft, useEditor } from "../context";
import { useIsUnsaved } from "../saving/useSave";
import { announce, basedOn, EXPERIMENT } from "../saving/versions";
import { Differences } from "./Differences";

const VERSION = `${EXPERIMENT}/versions/{number}` as const;

function useVersion(number: number) {
  const experiment_id = useDraft((draft) => draft.saved.id);
  return api.useQuery("get", VERSION, { params: { path: { experiment_id, number } } });
}

export function VersionDetails({ number, newest }: { number: number; newest: number }) {
  const [since, setSince] = useState(Math.max(number - 1, 1));
  return (
    <Paper p="md">
      <Loaded query={useVersion(number)}>
        {(version) => (
          <Stack>
            <Heading version={version} newest={newest} />
            {newest > 1 && (
              <NumberInput
                label="Compared with version"
                size="xs"
                w={160}
                min={1}
                max={newest}
                allowDecimal={false}
                clampBehavior="strict"
                defaultValue={since}
                onChange={(value) => Number(value) && setSince(Number(value))}
              />
            )}
            <SimpleGrid cols={since === number ? 1 : 2}>
              {[...new Set([since, number])].map((shown) => (
                <Plan key={shown} number={shown} />
              ))}
            </SimpleGrid>
            {since !== number && <Changes number={number} since={since} />}
          </Stack>
        )}
      </Loaded>
    </Paper>
  );
}

function Heading({
  version: { number, document },
  newest,
}: {
  version: Api["Version"];
  newest: number;
}) {
  const { project, reference } = useEditor();
  const [saved, isUnsaved] = [useDraft((now) => now.saved), useIsUnsaved()];
  const restore = useMutation({
    mutationFn() {
      // The draft stays on an older version if it had edits when the newest came.
      const { path, header } = basedOn({ ...saved, version: newest });
      return replyOf(
        http.POST(`${VERSION}/restore`, { params: { header, path: { ...path, number } } }),
      );
    },
    onSuccess(restored) {
      announce(restored);
      notifyDone(`Version ${number} is restored, as version ${restored.version}.`);
    },
    onError: () => refresh(EXPERIMENT),
  });
  const refusal =
    whyNot(project, ...needsBetween(reference, saved.document, document)) ??
    (number === newest
      ? "This is the newest version."
      : isUnsaved && "Save or discard your edits first.");
  return (
    <>
      <Group gap="xs">
        <Title order={2} flex={1}>
          Version {number}
        </Title>
        <Button
          variant="default"
          size="xs"
          leftSection={<Download />}
          onClick={() =>
            download(`${document.name} v${number}.json`, textOf(document), "application/json")
          }
        >
          Export
        </Button>
        <GuardedButton
          size="xs"
          leftSection={<History />}
          whyNot={refusal}
          loading={restore.isPending}
          onClick={() => restore.mutate()}
        >
          Restore
        </GuardedButton>
      </Group>
      <Failure error={restore.error} />
    </>
  );
}

function Plan({ number }: { number: number }) {
  return (
    <Stack gap={4} align="center">
      <Box h={220} w="100%">
        <Loaded query={useVersion(number)}>
          {({ document }) => (
            <Picture document={document} label={`The plan of version ${number}`} />
          )}
        </Loaded>
      </Box>
      <Text size="xs" c="dimmed">
        Plan of version {number}
      </Text>
    </Stack>
  );
}

function Changes({ number, since }: { number: number; since: number }) {
  const experiment_id = useDraft((draft) => draft.saved.id);
  const query = api.useQuery("get", `${VERSION}/differences`, {
    params: { path: { experiment_id, number }, query: { since } },
  });
  return <Loaded query={query}>{(rows) => <Differences rows={rows} />}</Loaded>;
}
