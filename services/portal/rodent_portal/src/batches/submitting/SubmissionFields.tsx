import { Alert, Select, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { whyNot } from "@/api/access";
import { EditorContext, useDraft, useEditor } from "@/editor/context";
import { hasUnsavedEdits } from "@/editor/draft";
import { ModelFields } from "@/editor/setup/sections/ModelFields";
import { formatNumber } from "@/ui/format";
import { Explained } from "@/ui/guarded";
import { Warnings } from "../Warnings";
import { faultIn, readCount } from "./readings";
import type { Submission } from "./useSubmission";

const STARTS = [
  { value: "experiment", label: "The experiment’s" },
  { value: "random", label: "Random, by seed" },
] as const;

export function UnsavedEdits() {
  return (
    useDraft(hasUnsavedEdits) && (
      <Alert color="yellow" icon={<TriangleAlert />} title="Your unsaved edits will not be in it">
        To include them, save the experiment first.
      </Alert>
    )
  );
}

/** The children are the fields for the seeds. */
export function SubmissionFields({ of, children }: { of: Submission; children: ReactNode }) {
  const { saved, steps, setSteps, start, setStart, scratch } = of;
  const editor = useEditor();
  const length = readCount(steps);
  const whyNotStart = whyNot(editor.project, "rodent");
  return (
    <>
      <Text size="sm">This runs version {saved.version}, as it was saved.</Text>
      <UnsavedEdits />
      <Warnings of="This version" warnings={saved.warnings} />
      <SimpleGrid cols={2} spacing="sm">
        {children}
        <TextInput
          size="xs"
          label="Length in steps"
          inputMode="numeric"
          inputWrapperOrder={["label", "input", "description", "error"]}
          description={
            "value" in length &&
            `${formatNumber(length.value * saved.document.simulation.dt)} s of simulated time`
          }
          value={steps}
          error={faultIn(length)}
          onChange={(event) => setSteps(event.target.value)}
        />
        <Explained whyNot={whyNotStart}>
          <Select
            size="xs"
            label="Start"
            data={STARTS}
            disabled={!!whyNotStart}
            aria-description={whyNotStart}
            value={start}
            onChange={(chosen) => setStart(chosen ?? undefined)}
          />
        </Explained>
        <Stack gap={4}>
          <EditorContext value={{ ...editor, draft: scratch }}>
            <ModelFields />
          </EditorContext>
        </Stack>
      </SimpleGrid>
    </>
  );
}
