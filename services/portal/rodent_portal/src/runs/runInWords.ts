import type { Api } from "@/api/types";

export const runInWords = ({ experiment_name, variant, seed }: Api["RunSummary"]): string =>
  [experiment_name, variant, `seed ${seed}`].filter(Boolean).join(", ");
