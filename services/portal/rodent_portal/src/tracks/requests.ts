import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { http, type Problem, replyOf } from "@/api/client";
import type { Api } from "@/api/types";

export type Options = Partial<Api["TrackOptions"]>;

/** All that is sent with a file. */
export interface Asked {
  experiment_id: string;
  version: number;
  arena: string;
  options: Options;
}

const TYPING_MS = 250;

/** The server holds a previewed file for a while, so it is sent again only once it has let go. */
async function send<Reply>(
  post: (request: ReturnType<typeof requestOf>) => Promise<{ data?: Reply }>,
  asked: Asked,
  file: File,
  held?: string,
): Promise<Reply> {
  try {
    return await replyOf(post(requestOf(asked, held ?? file)));
  } catch (error) {
    if (held && (error as Problem).code === "not-held") return send(post, asked, file);
    throw error;
  }
}

function requestOf({ experiment_id, options, ...query }: Asked, source: File | string) {
  const form = new FormData();
  form.set(typeof source === "string" ? "held" : "file", source);
  form.set("options", JSON.stringify(options));
  return { params: { path: { experiment_id }, query }, body: {}, bodySerializer: () => form };
}

export const importTrack = (asked: Asked, file: File, held?: string) =>
  send((sent) => http.POST("/api/v1/experiments/{experiment_id}/tracks", sent), asked, file, held);

/** The newest preview of one file. One request is away at a time, for the latest options. */
export function usePreview(file: File, wanted: Asked) {
  const written = JSON.stringify(wanted);
  const [settled] = useDebouncedValue(written, TYPING_MS);
  const [sent, setSent] = useState(written);
  const [id] = useState(Math.random);
  const [preview, setPreview] = useState<Api["TrackPreview"]>();
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["track preview", id, sent],
    queryFn: ({ signal }) =>
      send(
        (request) =>
          http.POST("/api/v1/experiments/{experiment_id}/tracks/preview", { ...request, signal }),
        JSON.parse(sent),
        file,
        preview?.sha256,
      ),
    staleTime: Infinity,
    gcTime: 0,
    refetchOnWindowFocus: false,
    structuralSharing: false,
  });
  if (data && data !== preview) setPreview(data);
  useEffect(() => {
    if (!isFetching) setSent(settled);
  }, [isFetching, settled]);
  return { preview, error, refetch, isBehind: isFetching || sent !== written };
}
