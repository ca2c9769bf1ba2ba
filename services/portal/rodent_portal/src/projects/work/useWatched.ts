import { useDocumentVisibility } from "@mantine/hooks";
import { type QueryKey, type UseQueryOptions, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { queryClient } from "@/api/client";
import { parseJson } from "@/api/json";
import { hasCode } from "@/api/problems";
import { isUnfinished, type Work } from "./work";

const RETRY_MS = 2000;

/** Queued work, kept up to date from its stream of events until it ends. */
export function useWatched<Data extends Work, Failure, Key extends QueryKey>(
  options: UseQueryOptions<Data, Failure, Data, Key>,
  events: string,
) {
  const query = useQuery(options);
  // A browser has few connections for each server, so a hidden tab gives its own up.
  const visible = useDocumentVisibility() === "visible";
  const gone = hasCode(query.error, "not-found");
  const watched = visible && !gone && query.data !== undefined && isUnfinished(query.data);
  const begin = useEffectEvent((address: string) => watch(address, options.queryKey));
  useEffect(() => (watched ? begin(events) : undefined), [events, watched]);
  return query;
}

function watch(events: string, queryKey: QueryKey): () => void {
  let stream: EventSource;
  let retry: number | undefined;

  function connect() {
    stream = new EventSource(events);
    stream.onmessage = ({ data }) => {
      const work: Work = parseJson(data);
      if (!isUnfinished(work)) stream.close();
      // A study's events leave its design out.
      queryClient.setQueryData<Work>(queryKey, (known) => ({ ...known, ...work }));
    };
    // A stream does not say why it broke, and gives up after a refusal. A plain request does say.
    stream.onerror = () => {
      stream.close();
      queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
      retry = window.setTimeout(connect, RETRY_MS);
    };
  }

  connect();
  return () => {
    stream.close();
    clearTimeout(retry);
  };
}
