import { Button, Group } from "@mantine/core";
import { Download } from "lucide-react";
import { useState } from "react";
import { textOf } from "@/document/text";
import { download } from "@/ui/download";
import { NwbDialog } from "./NwbDialog";
import { Note } from "./parts";
import type { Shown } from "./shown";

const FILES = {
  CSV: "recording?format=csv",
  Metadata: "recording/header",
  Parquet: "recording?format=parquet",
  JSON: "recording?format=json",
};
const LOOK = { variant: "default", size: "xs", leftSection: <Download /> };

export function Downloads({ run, recording }: Shown) {
  const saveDocument = () =>
    download(`run-${run.id}-document.json`, textOf(recording.document), "application/json");
  const [isAsking, setAsking] = useState(false);
  const link = (name: string, path: string) => (
    <Button key={name} component="a" href={`/api/v1/runs/${run.id}/${path}`} download {...LOOK}>
      {name}
    </Button>
  );
  return (
    <Group justify="space-between" gap="xs">
      <Group gap="xs" role="group" aria-label="Downloads">
        {Object.entries(FILES).map(([name, path]) => link(name, path))}
        {run.simulated ? (
          link("NWB", "recording?format=nwb")
        ) : (
          <Button onClick={() => setAsking(true)} {...LOOK}>
            NWB
          </Button>
        )}
        <Button onClick={saveDocument} {...LOOK}>
          Document
        </Button>
      </Group>
      <Note>To load the CSV in Python, keep the metadata (.meta.json) beside it.</Note>
      {isAsking && <NwbDialog runId={run.id} onClose={() => setAsking(false)} />}
    </Group>
  );
}
