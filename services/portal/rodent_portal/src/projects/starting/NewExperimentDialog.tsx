import { List, Paper } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import { http, refresh, replyOf } from "@/api/client";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { inProject } from "../context";
import { NameInput } from "../parts";
import { StartPicker } from "./StartPicker";
import { BLANK, FILE, FIRST_START, Refusal, requestFor, useTemplates } from "./start";

interface NewExperimentProps {
  project: Api["Project"];
  onClose: () => void;
}

export function NewExperimentDialog({ project, onClose }: NewExperimentProps) {
  const navigate = useNavigate();
  const [name, setName] = useState("");
  const [start, setStart] = useState(FIRST_START);
  const [errors, setErrors] = useState<Api["Diagnostic"][]>([]);
  const template = useTemplates().data?.items.find((found) => found.name === start.choice);

  async function create() {
    const asked = await requestFor(start).catch((error) => {
      setErrors(error instanceof Refusal ? error.errors : []);
      throw error;
    });
    const { id } = await replyOf(
      http.POST("/api/v1/projects/{project_id}/experiments", {
        ...inProject(project),
        body: { ...asked, name: name || null },
      }),
    );
    void refresh("/api/v1/projects/{project_id}/experiments");
    await navigate(`/experiments/${id}/${start.choice === BLANK ? "arena" : "setup"}`);
  }

  return (
    <FormDialog
      title="New experiment"
      action="Create the experiment"
      size="820px"
      onSubmit={create}
      onClose={onClose}
    >
      <NameInput
        value={name}
        onChange={setName}
        fallback={start.choice === FILE ? "As in the file" : template?.title}
      />
      <StartPicker
        withImport
        start={start}
        onChange={(changed) => {
          setStart(changed);
          setErrors([]);
        }}
      />
      {errors.length > 0 && (
        <Paper p="sm">
          <List aria-label="Errors in the file" size="sm" spacing={4}>
            {errors.map(({ key, line, message }) => (
              <List.Item key={`${key} ${line}`} style={{ overflowWrap: "anywhere" }}>
                {line && <b>Line {line}: </b>}
                {message}
              </List.Item>
            ))}
          </List>
        </Paper>
      )}
    </FormDialog>
  );
}
