import { Footprints, Microscope } from "lucide-react";
import type { Api } from "@/api/types";
import { Detail, RowLink } from "@/projects/parts";
import { Done, STATE, SUBMITTED, type TableProps } from "@/projects/work/tables";
import { WorkActions } from "@/projects/work/WorkActions";
import { counted } from "@/ui/format";
import { type Column, PagedTable } from "@/ui/PagedTable";
import { Empty } from "@/ui/states";

type Listed = Api["StudySummary"] | Api["FitJob"];

const columnsOf = (kind: "study" | "fit", project: Api["Project"]): Column<Listed>[] => [
  STATE,
  { title: "Progress", cell: (work) => <Done work={work} /> },
  SUBMITTED,
  {
    title: "Actions",
    actions: true,
    cell: (work) => <WorkActions kind={kind} work={work} project={project} />,
  },
];

export const fitAddress = ({ experiment_id, id }: Api["FitJob"]) =>
  `/experiments/${experiment_id}/studies/fits/${id}`;

export const fitName = ({ runs }: Api["FitJob"]) =>
  `Fit to ${counted(runs.filter(({ held_out }) => !held_out).length, "track")}`;

export function StudyTable({ project, query }: TableProps<Api["StudySummary"]>) {
  const name: Column<Api["StudySummary"]> = {
    title: "Study",
    cell: ({ id, name, experiment_name, version, groups }) => (
      <>
        <RowLink to={`/studies/${id}`}>{name || "Unnamed"}</RowLink>
        <Detail>
          {experiment_name}, version {version} · {counted(groups.length, "group")}
        </Detail>
      </>
    ),
  };
  const empty = (
    <Empty icon={<Microscope />} title="No studies yet">
      A study is designed on an experiment’s Studies tab. It pilots the experiment before any animal
      is used.
    </Empty>
  );
  const columns = [name, ...columnsOf("study", project)];
  return <PagedTable label="Studies" query={query} columns={columns} empty={empty} />;
}

export function FitTable({ project, query }: TableProps<Api["FitJob"]>) {
  const name: Column<Api["FitJob"]> = {
    title: "Fit",
    cell: (fit) => (
      <>
        <RowLink to={fitAddress(fit)}>{fitName(fit)}</RowLink>
        <Detail>
          {fit.experiment_name}, version {fit.version}
        </Detail>
      </>
    ),
  };
  const empty = (
    <Empty icon={<Footprints />} title="No fits yet">
      Import tracks of your control animals on an experiment’s Results tab, and fit the baseline rat
      to them on its Studies tab.
    </Empty>
  );
  const columns = [name, ...columnsOf("fit", project)];
  return <PagedTable label="Fits" query={query} columns={columns} empty={empty} />;
}
