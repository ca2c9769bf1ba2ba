import { Copy, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { whyNot } from "@/api/access";
import { http, refresh } from "@/api/client";
import type { Api } from "@/api/types";
import { DeleteByName } from "@/ui/dialogs";
import { IconButton } from "@/ui/guarded";
import { useOpenProject } from "../context";
import { NameDialog, RowActions } from "../parts";

const ROUTE = "/api/v1/experiments/{experiment_id}";

/** A refusal may mean that the list was out of date, so it is fetched again either way. */
const listedAgain = (request: Promise<unknown>) =>
  request.finally(() => refresh("/api/v1/projects/{project_id}/experiments"));

export function ExperimentActions({ experiment }: { experiment: Api["ExperimentSummary"] }) {
  const project = useOpenProject();
  const [dialog, setDialog] = useState<"rename" | "duplicate" | "delete">();
  const close = () => setDialog(undefined);
  const path = { experiment_id: experiment.id };
  const header = { "if-match": `"${experiment.version}"` };
  return (
    <RowActions>
      <IconButton
        label="Rename"
        whyNot={whyNot(project, "researcher")}
        onClick={() => setDialog("rename")}
      >
        <Pencil />
      </IconButton>
      <IconButton
        label="Duplicate"
        whyNot={whyNot(project, "researcher")}
        onClick={() => setDialog("duplicate")}
      >
        <Copy />
      </IconButton>
      <IconButton
        label="Delete"
        whyNot={whyNot(project, "lead")}
        onClick={() => setDialog("delete")}
      >
        <Trash2 />
      </IconButton>
      {dialog === "rename" && (
        <NameDialog
          title="Rename this experiment"
          action="Rename the experiment"
          suggested={experiment.name}
          onSubmit={(name) =>
            listedAgain(http.PATCH(ROUTE, { params: { path, header }, body: { name } }))
          }
          onClose={close}
        />
      )}
      {dialog === "duplicate" && (
        <NameDialog
          title="Duplicate this experiment"
          action="Make the copy"
          suggested={`${experiment.name} (copy)`}
          onSubmit={(name) =>
            listedAgain(http.POST(`${ROUTE}/copies`, { params: { path }, body: { name } }))
          }
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <DeleteByName
          kind="experiment"
          name={experiment.name}
          onDelete={(confirm) =>
            listedAgain(http.DELETE(ROUTE, { params: { path, query: { confirm } } }))
          }
          onClose={close}
        >
          Its versions, runs and batches go with it.
        </DeleteByName>
      )}
    </RowActions>
  );
}
