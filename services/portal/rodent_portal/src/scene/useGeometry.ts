import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { http, replyOf } from "@/api/client";
import type { Document } from "@/api/types";
import { arenaId, everyArena } from "@/document/arenas";

/**
 * The server's shapes for each arena, fetched together so that no passage waits for them. The last
 * ones stay until the next have come.
 */
export function useGeometry(document: Document) {
  const arenas = useMemo(
    () =>
      JSON.stringify(everyArena(document), (key, value) => (key === "colour" ? undefined : value)),
    [document],
  );
  return useQuery({
    queryKey: ["geometry", arenas],
    async queryFn({ signal }) {
      const shapesOf = async (arena: string) => {
        const request = http.POST("/api/v1/geometry", { body: { document, arena }, signal });
        return [arena, await replyOf(request)] as const;
      };
      return new Map(await Promise.all(everyArena(document).map(arenaId).map(shapesOf)));
    },
    staleTime: Infinity,
    gcTime: 10_000,
    placeholderData: keepPreviousData,
  });
}
