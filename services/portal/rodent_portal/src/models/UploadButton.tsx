import { Alert } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { CircleCheck, Upload } from "lucide-react";
import { useState } from "react";
import { whyNot } from "@/api/access";
import type { Api } from "@/api/types";
import { GuardedButton } from "@/ui/guarded";
import { ResultDialog } from "@/ui/ResultDialog";
import { Facts, runningFacts, type Version } from "./facts";
import { UploadDialog } from "./UploadDialog";

/** With `model`, it uploads the next version of the model of that name. */
export function UploadButton({ project, model }: { project: Api["Project"]; model?: string }) {
  const [uploading, { open, close }] = useDisclosure();
  const [made, setMade] = useState<Version>();
  return (
    <>
      <GuardedButton whyNot={whyNot(project, "researcher")} leftSection={<Upload />} onClick={open}>
        {model ? "Upload a version" : "Upload a model"}
      </GuardedButton>
      {uploading && (
        <UploadDialog projectId={project.id} model={model} onMade={setMade} onClose={close} />
      )}
      {!uploading && made && (
        <ResultDialog
          title="The model passed the check"
          size="lg"
          onClose={() => setMade(undefined)}
        >
          <Alert icon={<CircleCheck />} style={{ overflowWrap: "anywhere" }}>
            It is saved as version {made.number} of {made.name}. The check shows that it runs and
            gives valid actions, not that it behaves well.
          </Alert>
          <Facts facts={runningFacts(made)} />
        </ResultDialog>
      )}
    </>
  );
}
