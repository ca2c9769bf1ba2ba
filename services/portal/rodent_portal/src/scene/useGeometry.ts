import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { http, replyOf } from "@/api/client";
import type { Document } from "@/api/types";

/** The server's shapes for a document. The last ones stay until the next have come. */
export function useGeometry(document: Document) {
  const arena = useMemo(
    () => JSON.stringify(document.arena, (key, value) => (key === "colour" ? undefined : value)),
    [document.arena],
  );
  return useQuery({
    queryKey: ["geometry", arena],
    queryFn: ({ signal }) => replyOf(http.POST("/api/v1/geometry", { body: { document }, signal })),
    staleTime: Infinity,
    gcTime: 10_000,
    placeholderData: keepPreviousData,
  });
}
