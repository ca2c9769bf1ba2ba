import { queryOptions } from "@tanstack/react-query";
import { type Table, tableFromIPC } from "@uwdata/flechette";
import { http, replyOf } from "@/api/client";
import type { Api, Document } from "@/api/types";
import { arenaId } from "@/document/arenas";
import { ASSUMED_EFFECT } from "@/measures/names";

/** A value for the start, then one for each step. */
export interface Rows {
  /** Seconds. A track's may be uneven. */
  time: Float64Array;
  /** A track's: 0 where the animal was lost, and its last pose is only held. */
  tracked?: Uint8Array;
  x: Float32Array;
  z: Float32Array;
  elevation: Float32Array;
  heading: Float32Array;
  arena: (step: number) => string;
  region: (step: number) => string;
  dominantSource: (step: number) => string | null;
  exposures: Record<string, Float32Array>;
}

export type Recording = Api["RunReview"] & {
  rows: Rows;
};

/** How a run's track was read, if it follows one. */
export const trackOf = ({ provenance }: Recording) =>
  provenance.track as (Api["TrackRecord"] & { off_floor: number }) | undefined;

/** The effect that its rat was assumed to be under, if its summary says that there was one. */
export const effectOf = ({ measures, document }: Recording) =>
  (ASSUMED_EFFECT in measures && document.treatment.effect) || undefined;

async function fetchTrack(run_id: string, signal: AbortSignal): Promise<Table> {
  const request = http.GET("/api/v1/runs/{run_id}/track", {
    params: { path: { run_id } },
    parseAs: "arrayBuffer",
    signal,
  });
  return tableFromIPC(await replyOf(request));
}

function rowsOf(table: Table, document: Document): Rows {
  const arenas = document.arenas && table.getChild("arena");
  const numbers = (name: string) => table.getChild(name).toArray() as Float32Array;
  const [regions, dominant] = [table.getChild("region"), table.getChild("dominant_source")];
  const exposures = table.names.filter((name) => name.endsWith(".exposure"));
  const isTrack = table.names.includes("tracked");
  return {
    time: isTrack
      ? (table.getChild("time").toArray() as Float64Array)
      : new Float64Array(table.numRows).map((_, step) => step * document.simulation.dt),
    tracked: isTrack ? (table.getChild("tracked").toArray() as Uint8Array) : undefined,
    x: numbers("x"),
    z: numbers("z"),
    elevation: numbers("elevation"),
    heading: numbers("heading"),
    arena: (step) => (arenas ? (arenas.at(step) as string) : arenaId(document.arena)),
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
      const [told, track] = await Promise.all([review, fetchTrack(run_id, signal)]);
      return { ...told, rows: rowsOf(track, told.document) };
    },
  });
