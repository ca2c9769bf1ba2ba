import { Footprints, Microscope } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { whyNot } from "@/api/access";
import { api } from "@/api/client";
import { useDraft, useEditor } from "@/editor/context";
import { EXPERIMENT } from "@/editor/saving/versions";
import { NewFitDialog } from "@/fits/NewFitDialog";
import { watching } from "@/projects/work/work";
import { Report } from "@/runs/results/parts";
import { GuardedButton } from "@/ui/guarded";
import { Lists } from "./Lists";

export function StudiesPage() {
  const [{ project }, navigate] = [useEditor(), useNavigate()];
  const ours = { params: { path: { experiment_id: useDraft((draft) => draft.saved.id) } } };
  const studies = api.useInfiniteQuery("get", `${EXPERIMENT}/studies`, ours, watching);
  const fits = api.useInfiniteQuery("get", `${EXPERIMENT}/fits`, ours, watching);
  const [isFitting, setFitting] = useState(false);
  const refusal = whyNot(project, "researcher");
  return (
    <Report>
      <Lists
        project={project}
        studies={studies}
        fits={fits}
        newStudy={
          <GuardedButton
            leftSection={<Microscope />}
            whyNot={refusal}
            onClick={() => navigate("new")}
          >
            New study
          </GuardedButton>
        }
        newFit={
          <GuardedButton
            variant="default"
            leftSection={<Footprints />}
            whyNot={refusal}
            onClick={() => setFitting(true)}
          >
            New fit
          </GuardedButton>
        }
      />
      {isFitting && <NewFitDialog onClose={() => setFitting(false)} />}
    </Report>
  );
}
