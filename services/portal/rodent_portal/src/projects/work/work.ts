import type { InfiniteData } from "@tanstack/react-query";
import type { Api } from "@/api/types";
import { counted, formatNumber, formatPercent, formatTime } from "@/ui/format";
import { paging } from "@/ui/PagedTable";

/** What the queue does: a run, a batch, a study or a fit. */
export type Work = Api["RunSummary"] | Api["Batch"] | Api["StudySummary"] | Api["FitJob"];

export type Counted = Exclude<Work, Api["RunSummary"]>;

export function progressOf(work: Counted) {
  if ("progress" in work)
    return { label: "Share done", share: work.progress, words: formatPercent(work.progress) };
  const [label, done, total, noun] =
    "runs_done" in work
      ? ["Runs done", work.runs_done, work.runs_total, "run"]
      : ["Animals done", work.animals_done, work.animals_total, "simulated animal"];
  return { label, share: done / total, words: `${formatNumber(done)} of ${counted(total, noun)}` };
}

export const submittedInWords = ({ version, author, created_at }: Work): string =>
  `version ${version}, submitted by ${author ?? "a deleted account"} on ${formatTime(created_at)}`;

export const isUnfinished = ({ state }: Pick<Work, "state">) =>
  state === "queued" || state === "running";

/** The options of a list of work, which is fetched again while any of it is unfinished. */
export const watching = {
  ...paging,
  refetchInterval: ({ state }: { state: { data?: InfiniteData<{ items: Work[] }> } }) =>
    state.data?.pages.some(({ items }) => items.some(isUnfinished)) ? 1500 : false,
};
