import { queryOptions } from "@tanstack/react-query";
import { tableFromIPC } from "@uwdata/flechette";
import { http, replyOf } from "@/api/client";
import type { Api } from "@/api/types";

/** A value for the start, then one for each step. */
export interface Rows {
  x: Float32Array;
  z: Float32Array;
  elevation: Float32Array;
  heading: Float32Array;
  region: (step: number) => string;
  dominantSource: (step: number) => string | null;
  exposures: Record<string, Float32Array>;
}

export type Recording = Api["RunReview"] & {
  rows: Rows;
};

async function fetchRows(run_id: string, signal: AbortSignal): Promise<Rows> {
  const request = http.GET("/api/v1/runs/{run_id}/track", {
    params: { path: { run_id } },
    parseAs: "arrayBuffer",
    signal,
  });
  const table = tableFromIPC(await replyOf(request));
  const numbers = (name: string) => table.getChild(name).toArray() as Float32Array;
  const [regions, dominant] = [table.getChild("region"), table.getChild("dominant_source")];
  const exposures = table.names.filter((name) => name.endsWith(".exposure"));
  return {
    x: numbers("x"),
    z: numbers("z"),
    elevation: numbers("elevation"),
    heading: numbers("heading"),
    region: (step) => regions.at(step) as string,
    dominantSource: (step) => dominant.at(step) as string | null,
    exposures: Object.fromEntries(
      exposures.map((name) => [name.slice(0, -".exposure".length), numbers(name)]),
    ),
  };
}

/** A finished run never changes. It is large, so it is dropped as soon as no screen shows it. */
export const recordingQuery = (run_id: string) =>
  queryOptions({
    queryKey: ["recording", run_id],
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
    async queryFn({ signal }): Promise<Recording> {
      const review = replyOf(
        http.GET("/api/v1/runs/{run_id}/review", { params: { path: { run_id } }, signal }),
      );
      const [told, rows] = await Promise.all([review, fetchRows(run_id, signal)]);
      return { ...told, rows };
    },
  });
