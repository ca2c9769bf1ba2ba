import { Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import { http, replyOf } from "@/api/client";
import { FormDialog } from "@/ui/dialogs";
import { useEditor } from "../context";
import { EXPERIMENT } from "./versions";

export function SaveAsNew({ onClose }: { onClose: () => void }) {
  const [{ draft }, navigate] = [useEditor(), useNavigate()];
  const [name, setName] = useState(`${draft.getState().document.name} (copy)`);

  async function save() {
    const { saved, document, restart } = draft.getState();
    const body = { name, document, version: saved.version };
    const copy = await replyOf(
      http.POST(`${EXPERIMENT}/copies`, { params: { path: { experiment_id: saved.id } }, body }),
    );
    restart(saved);
    await navigate(`/experiments/${copy.id}`);
  }

  return (
    <FormDialog
      title="Save as a new experiment"
      action="Save the experiment"
      onSubmit={save}
      onClose={onClose}
    >
      <Text size="sm">
        Your edits go into the new experiment, and this one stays as it was saved.
      </Text>
      <TextInput
        label="Name of the new experiment"
        required
        data-autofocus
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
    </FormDialog>
  );
}
