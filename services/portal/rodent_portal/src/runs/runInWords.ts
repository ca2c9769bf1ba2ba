import type { Api } from "@/api/types";

/** What tells a run from the others of its experiment. */
export const sourceInWords = ({ seed, track_file }: Api["RunSummary"]): string =>
  seed === null ? (track_file ?? "a track") : `seed ${seed}`;

export const runInWords = (run: Api["RunSummary"]): string =>
  [run.experiment_name, run.variant, sourceInWords(run)].filter(Boolean).join(", ");
