import { Text } from "@mantine/core";
import { CircleStop, Trash2 } from "lucide-react";
import { useState } from "react";
import { useSession } from "@/accounts/session";
import { whyNot } from "@/api/access";
import { http, refresh } from "@/api/client";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { GuardedButton, IconButton } from "@/ui/guarded";
import { RowActions } from "../parts";
import { isUnfinished, type Work } from "./work";

const KINDS = {
  run: {
    cancel: (run_id: string) =>
      http.POST("/api/v1/runs/{run_id}/cancel", { params: { path: { run_id } } }),
    remove: (run_id: string) =>
      http.DELETE("/api/v1/runs/{run_id}", { params: { path: { run_id } } }),
    lost: "Its recording and summary go with it.",
  },
  batch: {
    cancel: (batch_id: string) =>
      http.POST("/api/v1/batches/{batch_id}/cancel", { params: { path: { batch_id } } }),
    remove: (batch_id: string) =>
      http.DELETE("/api/v1/batches/{batch_id}", { params: { path: { batch_id } } }),
    lost: "Its results, and the runs that were opened from it, go with it.",
  },
  study: {
    cancel: (study_id: string) =>
      http.POST("/api/v1/studies/{study_id}/cancel", { params: { path: { study_id } } }),
    remove: (study_id: string) =>
      http.DELETE("/api/v1/studies/{study_id}", { params: { path: { study_id } } }),
    lost: "Its design, results and report go with it.",
  },
  fit: {
    cancel: (fit_id: string) =>
      http.POST("/api/v1/fits/{fit_id}/cancel", { params: { path: { fit_id } } }),
    remove: (fit_id: string) =>
      http.DELETE("/api/v1/fits/{fit_id}", { params: { path: { fit_id } } }),
    lost: "Its tracks stay, and so does any version that was saved from it.",
  },
};

const refreshLists = () =>
  refresh(
    "/api/v1/projects/{project_id}/runs",
    "/api/v1/projects/{project_id}/batches",
    "/api/v1/projects/{project_id}/studies",
    "/api/v1/projects/{project_id}/fits",
    "/api/v1/experiments/{experiment_id}/studies",
    "/api/v1/experiments/{experiment_id}/fits",
    "/api/v1/experiments/{experiment_id}/runs",
    "/api/v1/experiments/{experiment_id}/batches",
  );

interface WorkActionsProps {
  kind: keyof typeof KINDS;
  work: Work;
  project: Api["Project"];
  /** On the work's own page, where cancelling has a button with words. */
  labelled?: boolean;
  onDeleted?: () => unknown;
}

export function WorkActions({ kind, work, project, labelled, onDeleted }: WorkActionsProps) {
  const [dialog, setDialog] = useState<"stop" | "delete">();
  const close = () => setDialog(undefined);
  const { cancel, remove, lost } = KINDS[kind];
  const own = useSession().data?.email === work.author;
  const whyNotCancel =
    whyNot(project, "researcher") ??
    (!own && project.role !== "lead" && "Only whoever submitted it, or a lead, can do this.");
  const stopping = { whyNot: whyNotCancel, onClick: () => setDialog("stop") };
  return (
    <RowActions>
      {isUnfinished(work) &&
        (labelled ? (
          <GuardedButton variant="default" leftSection={<CircleStop />} {...stopping}>
            Cancel the {kind}
          </GuardedButton>
        ) : (
          <IconButton label={`Cancel the ${kind}`} {...stopping}>
            <CircleStop />
          </IconButton>
        ))}
      <IconButton
        label="Delete"
        whyNot={whyNot(project, "lead")}
        onClick={() => setDialog("delete")}
      >
        <Trash2 />
      </IconButton>
      {dialog === "stop" && (
        <FormDialog
          title={`Stop this ${kind}?`}
          action={`Stop the ${kind}`}
          danger
          onSubmit={() => cancel(work.id).then(refreshLists)}
          onClose={close}
        >
          <Text size="sm">It stays in the list as cancelled, with no results.</Text>
        </FormDialog>
      )}
      {dialog === "delete" && (
        <FormDialog
          title={`Delete this ${kind}?`}
          action={`Delete the ${kind}`}
          danger
          onSubmit={() => remove(work.id).then(refreshLists).then(onDeleted)}
          onClose={close}
        >
          <Text size="sm">{lost} This cannot be undone.</Text>
        </FormDialog>
      )}
    </RowActions>
  );
}
