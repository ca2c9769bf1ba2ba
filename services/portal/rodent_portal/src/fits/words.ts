import type { Api, Document } from "@/api/types";
import { ownerName } from "@/measures/names";
import { counted, formatPercent } from "@/ui/format";

const MOVEMENT: Record<string, string> = {
  mean_speed_cm_s: "Mean speed (cm/s)",
  median_speed_cm_s: "Median speed (cm/s)",
  top_speed_cm_s: "95th-percentile speed (cm/s)",
  slow_share: "Share of time under 2 cm/s",
  turning_deg_s: "Turning spread (°/s)",
  speed_memory_s: "Speed autocorrelation time (s)",
  turning_memory_s: "Turning-rate autocorrelation time (s)",
  course_memory_s: "Velocity autocorrelation time (s)",
  near_walls_share: "Share of time within 10 cm of a wall",
};

export function fittedMeasureName(document: Document, name: string): string {
  const region = /^(.+)\.share$/.exec(name)?.[1];
  return region
    ? `Share of time: ${ownerName(document, "region", region)}`
    : (MOVEMENT[name] ?? name);
}

export function fitInWords({ tracks, measures, mean_error }: Api["Fit"]): string {
  const used = tracks.filter(({ held_out }) => !held_out);
  const simulated = used.filter(({ simulated }) => simulated).length;
  const missed = measures.filter(({ missed }) => missed).length;
  return `Fitted to ${counted(used.length, "track")}${simulated ? ` (${simulated} simulated)` : ""}. On held-out data its mean error is ${formatPercent(mean_error)}, and it misses ${missed || "none"} of ${counted(measures.length, "measure")}.`;
}

/** The fitted parameters that no longer have their fitted values. */
export function editedSinceFit(reference: Api["Reference"], controller: Api["Controller"]) {
  const own = controller.parameters as Record<string, number | null>;
  return Object.entries(controller.fit?.parameters ?? {})
    .filter(
      ([name, value]) => (own[name] ?? reference.profiles[controller.profile]?.[name]) !== value,
    )
    .map(([name]) => name);
}
