import { Table } from "@mantine/core";
import { dequal } from "dequal";
import { useState } from "react";
import { useNavigate } from "react-router";
import { whyNot } from "@/api/access";
import { api, http, replyOf } from "@/api/client";
import type { Api, Document } from "@/api/types";
import { parameterName } from "@/baseline/parameters";
import { Warnings } from "@/batches/Warnings";
import { useDraft, useEditor } from "@/editor/context";
import { EXPERIMENT } from "@/editor/saving/versions";
import { formatValue } from "@/measures/names";
import { NameDialog } from "@/projects/parts";
import { Note, ReportTable } from "@/runs/results/parts";
import { GuardedButton } from "@/ui/guarded";
import { notifyDone } from "@/ui/notify";
import { Section } from "@/ui/Section";
import { Loaded } from "@/ui/states";
import { FitReport } from "./FitReport";
import { withFit } from "./taking";
import { fitInWords } from "./words";

export function FitResult({ fit }: { fit: Api["FitJob"] }) {
  const result = api.useQuery(
    "get",
    "/api/v1/fits/{fit_id}/result",
    { params: { path: { fit_id: fit.id } } },
    { staleTime: Infinity },
  );
  return (
    <Loaded query={result}>
      {({ document, report, warnings }) => (
        <>
          <Warnings of="This fit" warnings={warnings.map((message) => ({ message }))} />
          <Section
            title="Against held-out data"
            description={fitInWords(report)}
            actions={<Keeping fit={fit} fitted={document} />}
          >
            <FitReport fit={report} document={document} />
          </Section>
          <Parameters report={report} document={document} />
        </>
      )}
    </Loaded>
  );
}

function Keeping({ fit, fitted }: { fit: Api["FitJob"]; fitted: Document }) {
  const [{ project, draft }, navigate] = [useEditor(), useNavigate()];
  const [isNaming, setNaming] = useState(false);
  const isTaken = useDraft(({ document }) => dequal(withFit(document, fitted), document));
  const hasLooseText = useDraft(({ typed }) => typed?.isTakenIn === false);
  const refusal = whyNot(project, "rodent");

  function take() {
    draft.getState().edit("Use the fit", (document) => withFit(document, fitted));
    notifyDone("The fit is in the draft. Save it to use it in runs and studies.");
  }

  async function saveAs(name: string) {
    const params = { path: { experiment_id: fit.experiment_id } };
    const body = { name, document: fitted, version: fit.version };
    const copy = await replyOf(http.POST(`${EXPERIMENT}/copies`, { params, body }));
    await navigate(`/experiments/${copy.id}/studies`);
  }

  return (
    <>
      <GuardedButton variant="default" whyNot={refusal} onClick={() => setNaming(true)}>
        Save as a new experiment
      </GuardedButton>
      <GuardedButton
        whyNot={
          refusal ??
          (isTaken
            ? "The draft has this fit."
            : hasLooseText && "The draft’s JSON is not taken in yet.")
        }
        onClick={take}
      >
        Use in the draft
      </GuardedButton>
      {isNaming && (
        <NameDialog
          title="Save as a new experiment"
          action="Save the experiment"
          suggested={`${fit.experiment_name} (fitted)`}
          onSubmit={saveAs}
          onClose={() => setNaming(false)}
        />
      )}
    </>
  );
}

function Parameters({ report, document }: { report: Api["Fit"]; document: Document }) {
  const { controller, rat } = document;
  return (
    <Section
      title="Fitted parameters"
      description="They reproduce how the animals move, and are no measurements of them. Other sets may do as well."
    >
      <ReportTable
        label="Fitted parameters"
        titles={["Parameter", "Value", "Variation between animals (SD of the logarithm)"]}
        figures
      >
        <Table.Tbody>
          {Object.keys({ ...report.parameters, ...controller.variation }).map((name) => (
            <Table.Tr key={name}>
              <Table.Th scope="row">
                {parameterName(name)}
                {name.endsWith("_s") && " (s)"}
              </Table.Th>
              <Table.Td>{formatValue(report.parameters[name])}</Table.Td>
              <Table.Td>{formatValue(controller.variation?.[name])}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </ReportTable>
      <Note>
        The body needs a top speed of {formatValue(rat.max_speed)} cm/s and a fastest turn of{" "}
        {formatValue(rat.max_turn_rate)}°/s. Using the fit raises lower limits to those.
      </Note>
    </Section>
  );
}
