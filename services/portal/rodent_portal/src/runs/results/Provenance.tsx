import { Code } from "@mantine/core";
import type { Api } from "@/api/types";
import { Value } from "@/editor/history/Differences";
import { coverageInWords, trackFacts } from "@/tracks/facts";
import { counted, formatTime, inWords } from "@/ui/format";
import { Section } from "@/ui/Section";
import { KindBadge } from "../KindBadge";
import { type Recording, trackOf } from "../recording";
import { Facts } from "./parts";
import type { Shown } from "./shown";

/** As much of a run's provenance as is shown. */
interface Told {
  engine_version: number;
  library_version: string;
  document_sha256: string;
  controller: Record<string, unknown>;
  changes: Record<string, unknown[]>;
}

const ORIGINS: Record<Api["Run"]["origin"], string> = {
  queued: "A single run, made by this deployment.",
  batch: "One run of a batch, made again by this deployment to record its rows.",
  live: "Saved from a live run on this deployment.",
  uploaded:
    "Uploaded: made elsewhere. This deployment checked that its document is this version, but has not run it, so its rows and measures are as the uploader sent them.",
  track: "A tracking file, measured by this deployment. The file itself is not kept.",
};

export function aboutData({ simulated }: Api["Run"], recording: Recording): string {
  const track = trackOf(recording);
  if (simulated || !track)
    return "Simulated data, from an engineered model. No animal was measured.";
  return `A real animal's track: ${coverageInWords(track.coverage)}. Gaps add no distance, and no time in a region.`;
}

export function Provenance({ run, recording }: Shown) {
  const told = recording.provenance as unknown as Told;
  const changes = Object.values(told.changes).flat().length;
  const { type, profile } = told.controller;
  const track = trackOf(recording);
  return (
    <Section
      title="Provenance"
      description={`Parquet, JSON and the metadata hold what is needed to make this run again${track ? " from its tracking file" : ""}.`}
    >
      <Facts
        facts={{
          Origin: ORIGINS[run.origin],
          Author: `${run.author ?? "A deleted account"}, ${formatTime(run.created_at)}`,
          Experiment: `${run.experiment_name}, version ${run.version}${run.variant ? `, variant ${run.variant}` : ""}`,
          Data: <KindBadge simulated={run.simulated} />,
          ...(track
            ? trackFacts(track)
            : {
                Controller:
                  type === "baseline" ? (
                    `${inWords(String(profile))} profile of the baseline`
                  ) : (
                    <Value of={told.controller} />
                  ),
                Seed: String(run.seed),
                Interventions:
                  changes === 0 ? "None" : `${counted(changes, "change")}, listed among the events`,
              }),
          Versions: `Engine ${told.engine_version}, library ${told.library_version}`,
          "Document SHA-256": <Code>{told.document_sha256}</Code>,
        }}
      />
    </Section>
  );
}
