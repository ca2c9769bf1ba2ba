import type { InfiniteData } from "@tanstack/react-query";
import type { Api } from "@/api/types";
import { paging } from "@/ui/PagedTable";

/** What the queue does: a run or a batch. */
export type Work = Api["RunSummary"] | Api["Batch"];

export const isUnfinished = ({ state }: Pick<Work, "state">) =>
  state === "queued" || state === "running";

/** The options of a list of work, which is fetched again while any of it is unfinished. */
export const watching = {
  ...paging,
  refetchInterval: ({ state }: { state: { data?: InfiniteData<{ items: Work[] }> } }) =>
    state.data?.pages.some(({ items }) => items.some(isUnfinished)) ? 1500 : false,
};
