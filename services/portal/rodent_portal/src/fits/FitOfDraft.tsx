import { Alert, Button, Modal, Stack, Text } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { parameterName } from "@/baseline/parameters";
import { useDraft, useEditor } from "@/editor/context";
import { useField } from "@/editor/fields/useField";
import { Note } from "@/editor/setup/sections/parts";
import { GuardedButton } from "@/ui/guarded";
import { FitReport } from "./FitReport";
import { editedSinceFit, fitInWords } from "./words";

/** What a fit left in the draft, and whether that still holds. */
export function FitOfDraft() {
  const { reference } = useEditor();
  const document = useDraft((draft) => draft.document);
  const [isOpen, setOpen] = useState(false);
  const { fit } = document.controller;
  const restoring = useField<object>({
    path: ["controller", "parameters"],
    label: "the parameters back to the fit",
    write: ({ controller }, fitted) => Object.assign(controller.parameters, fitted),
  });
  if (!fit) {
    return (
      <Note>
        The baseline rat and its responses are engineered models, and are not calibrated against
        real animals. The Studies tab fits its movement to your tracks.
      </Note>
    );
  }
  const edited = editedSinceFit(reference, document.controller);
  const voided = edited.length > 0 && (
    <Alert color="yellow" p="xs" icon={<TriangleAlert />} title="The fit’s report no longer holds">
      Edited since the fit: {edited.map(parameterName).join(", ").toLowerCase()}.
    </Alert>
  );
  return (
    <>
      {voided || <Note>{fitInWords(fit)} It is still an engineered model.</Note>}
      <Button variant="default" size="xs" onClick={() => setOpen(true)}>
        Show the fit’s report
      </Button>
      <GuardedButton
        variant="default"
        size="xs"
        whyNot={restoring.refusal ?? (!voided && "The parameters are as they were fitted.")}
        onClick={() => restoring.set(fit.parameters)}
      >
        Go back to the fitted values
      </GuardedButton>
      <Modal opened={isOpen} onClose={() => setOpen(false)} title="The fit’s report" size="xl">
        <Stack>
          {voided}
          <Text size="sm">{fitInWords(fit)}</Text>
          <FitReport fit={fit} document={document} />
        </Stack>
      </Modal>
    </>
  );
}
