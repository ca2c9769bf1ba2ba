import { Code } from "@mantine/core";
import type { Api } from "@/api/types";
import { counted, formatNumber } from "@/ui/format";

export const FORMATS: Record<Api["TrackContents"]["format"], string> = {
  deeplabcut: "DeepLabCut",
  sleap: "SLEAP",
  ethovision: "EthoVision",
  anymaze: "ANY-maze",
  eztrack: "ezTrack",
  nwb: "NWB",
  table: "A plain table",
  rodent: "An exported run",
};

export const percent = (share: number): string => `${formatNumber(100 * share, 1)}%`;

export const coverageInWords = ({ detected, bridged, missing }: Api["Coverage"]): string =>
  `${percent(detected)} detected, ${percent(bridged)} bridged, ${percent(missing)} missing`;

export const framesInWords = ({ frames, rate_hz }: Api["TrackRecord"]): string =>
  `${counted(frames, "frame")}, ${formatNumber(rate_hz)} a second`;

const listed = (...parts: unknown[]) => parts.filter(Boolean).join("; ");

/** How a stored track was read. */
export function trackFacts(track: Api["TrackRecord"] & { off_floor: number }) {
  const { corners, cm_per_pixel, unit, origin, y_up, ...options } = track.options;
  return {
    "Tracking file": listed(track.file, FORMATS[track.format], framesInWords(track)),
    Followed: listed(track.animal, track.body_part) || "The file's only point",
    Coverage: listed(
      coverageInWords(track.coverage),
      track.off_floor && `${percent(track.off_floor)} left out as far off the floor`,
    ),
    Alignment:
      listed(
        corners && `Corners at ${corners.map((corner) => `(${corner.join(", ")})`).join(" ")}`,
        cm_per_pixel && `${cm_per_pixel} cm per pixel`,
        unit && `In ${unit}`,
        origin && `top left at (${origin.join(", ")})`,
        y_up && "y grows upwards",
      ) || "The file's own",
    Cleaning: listed(
      `Gaps of up to ${options.max_gap_s} s bridged`,
      options.min_likelihood && `likelihood of at least ${options.min_likelihood}`,
      options.smooth_s ? `smoothed over ${options.smooth_s} s` : "not smoothed",
      options.rate_hz && `resampled to ${options.rate_hz} a second`,
    ),
    "File SHA-256": <Code>{track.sha256}</Code>,
  };
}
