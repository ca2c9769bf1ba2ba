import { useDocumentVisibility } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, queryClient } from "@/api/client";
import { parseJson } from "@/api/json";
import { hasCode } from "@/api/problems";
import type { Api } from "@/api/types";
import { isUnfinished } from "@/projects/work/work";

const RETRY_MS = 2000;

const batchQuery = (batch_id: string) =>
  api.queryOptions("get", "/api/v1/batches/{batch_id}", { params: { path: { batch_id } } });

/** A batch, kept up to date until it ends. */
export function useBatch(id: string) {
  const query = useQuery(batchQuery(id));
  // A browser has few connections for each server, so a hidden tab gives its own up.
  const visible = useDocumentVisibility() === "visible";
  const gone = hasCode(query.error, "not-found");
  const watched = visible && !gone && query.data !== undefined && isUnfinished(query.data);
  useEffect(() => (watched ? watch(id) : undefined), [id, watched]);
  return query;
}

function watch(id: string): () => void {
  const { queryKey } = batchQuery(id);
  let stream: EventSource;
  let retry: number | undefined;

  function connect() {
    stream = new EventSource(`/api/v1/batches/${id}/events`);
    stream.onmessage = ({ data }) => {
      const batch: Api["Batch"] = parseJson(data);
      if (!isUnfinished(batch)) stream.close();
      queryClient.setQueryData(queryKey, batch);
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
