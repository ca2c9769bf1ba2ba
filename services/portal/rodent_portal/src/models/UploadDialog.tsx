import {
  Autocomplete,
  FileInput,
  NumberInput,
  SimpleGrid,
  Text,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { FileUp } from "lucide-react";
import { useState } from "react";
import { http, replyOf } from "@/api/client";
import { hasCode } from "@/api/problems";
import { FormDialog } from "@/ui/dialogs";
import type { Version } from "./facts";
import { refreshModels, useModelNames } from "./queries";

interface UploadDialogProps {
  projectId: string;
  model?: string;
  onMade: (version: Version) => void;
  onClose: () => void;
}

export function UploadDialog({ projectId, model, onMade, onClose }: UploadDialogProps) {
  const known = useModelNames(projectId);
  const [onnx, setOnnx] = useState<File | null>(null);
  const [weights, setWeights] = useState<File | null>(null);
  const [typedName, setName] = useState(model);
  const [notes, setNotes] = useInputState("");
  const [framework, setFramework] = useInputState("");
  const [episodeLength, setEpisodeLength] = useState<number | string>("");
  const [dt, setDt] = useState<number | string>("");
  const name = typedName ?? onnx?.name.replace(/\.onnx$/i, "") ?? "";

  async function submit() {
    if (!onnx) throw new Error("Choose an ONNX file.");
    const about = {
      notes,
      framework,
      episode_length: numberOrNull(episodeLength),
      dt: numberOrNull(dt),
      uploaded_from: "portal",
    };
    const form = new FormData();
    form.set("name", name);
    form.set("about", JSON.stringify(about));
    form.set("onnx", onnx);
    if (weights) form.set("weights", weights);
    onMade(await upload(projectId, form));
    await refreshModels();
  }

  return (
    <FormDialog
      title={model ? "Upload a version" : "Upload a model"}
      action="Check and upload"
      size="lg"
      onSubmit={submit}
      onClose={onClose}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <FileInput
          label="ONNX file"
          description="As rodent.export_onnx writes it."
          placeholder="Choose a file"
          accept=".onnx"
          leftSection={<FileUp />}
          withAsterisk
          value={onnx}
          onChange={setOnnx}
          data-autofocus
        />
        <FileInput
          label="Weights"
          description="An .npz file, stored and never opened."
          placeholder="None"
          accept=".npz"
          leftSection={<FileUp />}
          clearable
          clearButtonProps={{ "aria-label": "Remove this file" }}
          value={weights}
          onChange={setWeights}
        />
      </SimpleGrid>
      <Autocomplete
        label="Name"
        description={
          known.includes(name.trim())
            ? "This adds a version to the model of that name."
            : "A new name begins a model. Choose a known one to add a version."
        }
        required
        readOnly={Boolean(model)}
        data={known}
        value={name}
        onChange={setName}
      />
      <Textarea label="Notes" rows={3} resize="vertical" value={notes} onChange={setNotes} />
      <SimpleGrid cols={{ base: 1, xs: 3 }}>
        <TextInput label="Framework" value={framework} onChange={setFramework} />
        <NumberInput
          label="Episode length (steps)"
          allowDecimal={false}
          allowNegative={false}
          hideControls
          value={episodeLength}
          onChange={setEpisodeLength}
        />
        <NumberInput
          label="Step length (s)"
          step={0.01}
          allowNegative={false}
          hideControls
          value={dt}
          onChange={setDt}
        />
      </SimpleGrid>
      <Text size="xs" c="dimmed">
        Give the lengths that it was trained with only if the file does not carry them.
      </Text>
    </FormDialog>
  );
}

const numberOrNull = (typed: number | string) => (typed === "" ? null : Number(typed));

async function upload(project_id: string, form: FormData): Promise<Version> {
  try {
    return await replyOf(
      http.POST("/api/v1/projects/{project_id}/models", {
        params: { path: { project_id } },
        // The generated types know files only as strings. A form is sent as it is.
        body: form as never,
      }),
    );
  } catch (error) {
    if (!hasCode(error, "model-refused")) throw error;
    throw new Error(`The check refused this model, and nothing was saved. ${error.message}`);
  }
}
