import { useRef, useState } from "react";
import { useNavigate } from "react-router";
import { http, refresh, replyOf } from "@/api/client";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { inProject } from "../context";
import { NameInput } from "../parts";
import { StartPicker } from "./StartPicker";
import { FIRST_START, requestFor } from "./start";

export function NewProjectDialog({ onClose }: { onClose: () => void }) {
  const navigate = useNavigate();
  const [name, setName] = useState("");
  const [start, setStart] = useState(FIRST_START);
  // If a blank floor's experiment fails, trying again must not make a second project.
  const begun = useRef<Api["Project"]>(null);

  async function create() {
    const first = await requestFor(start);
    if (!begun.current) {
      const body = { name, template: first.template };
      begun.current = await replyOf(http.POST("/api/v1/projects", { body }));
      void refresh("/api/v1/projects");
    }
    const project = begun.current;
    if (project.template) return navigate(`/projects/${project.id}`);
    const experiment = await replyOf(
      http.POST("/api/v1/projects/{project_id}/experiments", {
        ...inProject(project),
        body: { ...first, name },
      }),
    );
    return navigate(`/experiments/${experiment.id}/arena`);
  }

  return (
    <FormDialog
      title="New project"
      action="Create the project"
      size="820px"
      onSubmit={create}
      onClose={onClose}
    >
      <NameInput value={name} onChange={setName} />
      <StartPicker start={start} onChange={setStart} />
    </FormDialog>
  );
}
