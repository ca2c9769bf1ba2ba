import { Alert, Container, FileButton, Group, Loader, Stack, Text, Title } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Footprints, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { whyNot } from "@/api/access";
import type { Problem } from "@/api/client";
import { arenaId, viewOf } from "@/document/arenas";
import { useDraft, useEditor } from "@/editor/context";
import { GuardedButton } from "@/ui/guarded";
import { notifyDone } from "@/ui/notify";
import { Empty, Failure } from "@/ui/states";
import { Coverage } from "./Coverage";
import { FileView } from "./FileView";
import { FORMATS } from "./facts";
import classes from "./Import.module.css";
import { OptionFields } from "./OptionFields";
import { PlanView } from "./PlanView";
import { importTrack, type Options, usePreview } from "./requests";

export function ImportPage() {
  const { project } = useEditor();
  const [{ file, count }, setChosen] = useState<{ file?: File; count: number }>({ count: 0 });
  const chooser = (label: string) => (
    <FileButton onChange={(file) => file && setChosen({ file, count: count + 1 })}>
      {(props) => (
        <GuardedButton
          {...props}
          {...(file && { variant: "default", size: "xs" })}
          whyNot={whyNot(project, "researcher")}
        >
          {label}
        </GuardedButton>
      )}
    </FileButton>
  );
  if (file) return <Importing key={count} file={file} chooser={chooser("Another file")} />;
  return (
    <Container size="sm" w="100%" py="xl">
      <Empty icon={<Footprints />} title="Import a track" action={chooser("Choose a file")}>
        A real animal's path becomes a run of this experiment, and is measured as a simulated one
        is. The file can come from DeepLabCut, SLEAP, EthoVision, ANY-maze or ezTrack, or be NWB or
        a plain table.
      </Empty>
    </Container>
  );
}

function Importing({ file, chooser }: { file: File; chooser: ReactNode }) {
  const { id, version, document } = useDraft((draft) => draft.saved);
  const [arena, setArena] = useState(arenaId(document.arena));
  const [options, change] = useSetState<Options>({});
  const [areMarked, setMarked] = useState(false);
  const asked = { experiment_id: id, version, arena, options };
  const { preview, error, refetch, isBehind } = usePreview(file, asked);
  const navigate = useNavigate();
  const submit = useMutation({ mutationFn: () => importTrack(asked, file, preview?.sha256) });

  const marking = (isPlaced: boolean) => (marks: Options) => {
    change(marks);
    setMarked(isPlaced);
  };

  const problem = error ? undefined : preview?.problem;
  const cautions = error ? [] : [problem ?? [], preview?.warnings ?? []].flat();
  const refusal =
    (isBehind && "Wait for the preview.") ||
    (Boolean(error || problem) && "Mend what the message above names.") ||
    (Boolean(options.corners ?? options.origin) &&
      !areMarked &&
      "Drag or type the marks to where the floor's corners are.");
  return (
    <div className={classes.page}>
      <div className={classes.views}>
        <FileView
          points={preview?.points ?? []}
          options={options}
          yUp={options.y_up ?? preview?.contents.y_up}
          onMark={marking(true)}
        />
        <PlanView document={viewOf(document, arena)} version={version} aligned={preview?.aligned} />
        {preview?.aligned && <Coverage aligned={preview.aligned} />}
      </div>
      <section className={classes.panel} aria-label="How to read the file">
        <Stack p="md" gap="sm" className={classes.fields}>
          <Group justify="space-between" wrap="nowrap" gap="xs">
            <div style={{ minWidth: 0 }}>
              <Title order={2} size="h3" lineClamp={1} style={{ wordBreak: "break-all" }}>
                {file.name}
              </Title>
              <Text size="xs" c="dimmed">
                {preview ? FORMATS[preview.contents.format] : error ? "Not read" : "Reading…"}
              </Text>
            </div>
            <div>{chooser}</div>
          </Group>
          <OptionFields
            {...{ document, arena, preview, options }}
            onArena={setArena}
            onChange={change}
            onPropose={marking(false)}
            onMark={marking(true)}
          />
        </Stack>
        <Stack p="md" gap="xs" className={classes.foot}>
          <Failure
            error={error ?? submit.error}
            retry={(error as Problem | null)?.code === "unavailable" ? refetch : undefined}
          />
          {cautions.map((caution) => (
            <Alert key={caution} color="yellow" icon={<TriangleAlert />} p="xs">
              {caution}
            </Alert>
          ))}
          <GuardedButton
            whyNot={refusal}
            loading={submit.isPending}
            leftSection={isBehind && <Loader size="xs" color="gray" />}
            onClick={() =>
              submit.mutate(undefined, {
                onSuccess(run) {
                  notifyDone(`Imported ${file.name}.`);
                  navigate(`/runs/${run.id}/results`);
                },
              })
            }
          >
            Import the track
          </GuardedButton>
        </Stack>
      </section>
    </div>
  );
}
