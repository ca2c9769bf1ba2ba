import { Progress, Stack } from "@mantine/core";
import { Layers, Play } from "lucide-react";
import type { Api } from "@/api/types";
import { KindBadge } from "@/runs/KindBadge";
import { sourceInWords } from "@/runs/runInWords";
import { counted } from "@/ui/format";
import { type Column, type PagedQuery, PagedTable } from "@/ui/PagedTable";
import { Empty } from "@/ui/states";
import { authorOf, Detail, RowLink, When } from "../parts";
import { StateBadge } from "./StateBadge";
import { WorkActions } from "./WorkActions";
import { type Counted, progressOf, type Work } from "./work";

export interface TableProps<Item> {
  project: Api["Project"];
  /** A project's list or an experiment's, asked for with the options `watching`. */
  query: PagedQuery<Item>;
}

const ORIGINS: Record<Api["RunSummary"]["origin"], string> = {
  queued: "Single run",
  batch: "From a batch",
  uploaded: "Uploaded",
  live: "Live run",
  track: "Tracking file",
};

export const STATE: Column<Work> = {
  title: "State",
  cell: ({ state, error }) => (
    <Stack gap={2} align="flex-start" maw={260}>
      <StateBadge state={state} />
      {error && <Detail>{error}</Detail>}
    </Stack>
  ),
};

export const SUBMITTED: Column<Work> = {
  title: "Submitted",
  cell: (work) => (
    <>
      <When time={work.created_at} />
      <Detail>{authorOf(work)}</Detail>
    </>
  ),
};

function Name({
  to,
  work,
  more,
}: {
  to: string;
  work: Api["RunSummary"] | Api["Batch"];
  more: string | null;
}) {
  const facts = [`Version ${work.version}`, counted(work.steps, "step"), more];
  return (
    <>
      <RowLink to={to}>
        {work.experiment_name}
        {"seed" in work && `, ${sourceInWords(work)}`}
      </RowLink>
      <Detail>{facts.filter(Boolean).join(" · ")}</Detail>
    </>
  );
}

export function RunTable({ project, query }: TableProps<Api["RunSummary"]>) {
  const columns: Column<Api["RunSummary"]>[] = [
    { title: "Run", cell: (run) => <Name to={`/runs/${run.id}`} work={run} more={run.variant} /> },
    { title: "Data", cell: ({ simulated }) => <KindBadge simulated={simulated} /> },
    STATE,
    { title: "Origin", cell: ({ origin }) => ORIGINS[origin] },
    SUBMITTED,
    {
      title: "Actions",
      actions: true,
      cell: (run) => <WorkActions kind="run" work={run} project={project} />,
    },
  ];
  const empty = (
    <Empty icon={<Play />} title="No runs yet">
      Runs appear here when they are queued, uploaded, imported, kept from a live run or opened from
      a batch.
    </Empty>
  );
  return <PagedTable label="Runs" query={query} columns={columns} empty={empty} />;
}

export function BatchTable({ project, query }: TableProps<Api["Batch"]>) {
  const columns: Column<Api["Batch"]>[] = [
    {
      title: "Batch",
      cell: (batch) => <Name to={`/batches/${batch.id}`} work={batch} more={variantsOf(batch)} />,
    },
    STATE,
    { title: "Progress", cell: (batch) => <Done work={batch} /> },
    SUBMITTED,
    {
      title: "Actions",
      actions: true,
      cell: (batch) => <WorkActions kind="batch" work={batch} project={project} />,
    },
  ];
  const empty = (
    <Empty icon={<Layers />} title="No batches yet">
      Batches appear here as soon as they are queued, with their progress.
    </Empty>
  );
  return <PagedTable label="Batches" query={query} columns={columns} empty={empty} />;
}

function variantsOf({ variants }: Api["Batch"]): string | null {
  const count = Object.keys(variants).length;
  return count > 0 ? counted(count, "variant") : null;
}

export function Done({ work }: { work: Counted }) {
  const { label, share, words } = progressOf(work);
  return (
    <Stack gap={4} miw={110}>
      <Progress
        size="sm"
        aria-label={label}
        value={100 * share}
        color={work.state === "failed" || work.state === "cancelled" ? "gray" : undefined}
      />
      <Detail>{words}</Detail>
    </Stack>
  );
}
