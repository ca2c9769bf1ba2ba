import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { http, replyOf } from "@/api/client";
import type { Api } from "@/api/types";
import { notifyFailed } from "@/ui/notify";

/** Has a run of the batch recorded, if it is not yet, and goes to it. */
export function useOpenRun(batch_id: string, onError: (error: Error) => void = notifyFailed) {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: ({ seed, variant }: Pick<Api["RankedRun"], "seed" | "variant">) =>
      replyOf(
        http.GET("/api/v1/batches/{batch_id}/runs/{seed}", {
          params: { path: { batch_id, seed }, query: { variant } },
        }),
      ),
    onSuccess: (run) => navigate(`/runs/${run.id}`),
    onError,
  });
}
