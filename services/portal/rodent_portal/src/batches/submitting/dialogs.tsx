import { Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import { http, replyOf } from "@/api/client";
import { FormDialog } from "@/ui/dialogs";
import { counted } from "@/ui/format";
import { readSeed } from "../seeds";
import { usePlaces } from "./places";
import { faultIn, readCount, required } from "./readings";
import { SubmissionFields } from "./SubmissionFields";
import { useSubmission } from "./useSubmission";
import { VariantList } from "./VariantList";
import { CONTROL, faultInName, variantsToSend } from "./variants";

export function NewRunDialog({ onClose }: { onClose: () => void }) {
  const navigate = useNavigate();
  const submission = useSubmission();
  const [seed, setSeed] = useState(String(submission.saved.document.simulation.seed));

  async function submit() {
    const request = submission.request({ seed: required("Seed", readSeed(seed)) });
    const run = await replyOf(http.POST("/api/v1/experiments/{experiment_id}/runs", request));
    await navigate(`/runs/${run.id}`);
  }

  return (
    <FormDialog title="New run" action="Queue the run" onSubmit={submit} onClose={onClose}>
      <SubmissionFields of={submission}>
        <TextInput
          size="xs"
          label="Seed"
          inputMode="numeric"
          data-autofocus
          value={seed}
          error={faultIn(readSeed(seed))}
          onChange={(event) => setSeed(event.target.value)}
        />
      </SubmissionFields>
    </FormDialog>
  );
}

export function NewBatchDialog({ onClose }: { onClose: () => void }) {
  const navigate = useNavigate();
  const submission = useSubmission();
  const [count, setCount] = useState("100");
  const [first, setFirst] = useState("1");
  const [variants, setVariants] = useState([CONTROL]);
  const places = usePlaces();
  const seeds = readCount(count);

  async function submit() {
    const request = submission.request({
      seeds: {
        count: required("Number of seeds", seeds),
        first: required("First seed", readSeed(first)),
      },
      variants: variantsToSend(variants),
    });
    const batch = await replyOf(http.POST("/api/v1/experiments/{experiment_id}/batches", request));
    await navigate(`/batches/${batch.id}`, { state: { warnings: batch.warnings } });
  }

  return (
    <FormDialog
      title="New batch"
      action="Queue the batch"
      size="lg"
      onSubmit={submit}
      onClose={onClose}
    >
      <SubmissionFields of={submission}>
        <TextInput
          size="xs"
          label="Number of seeds"
          inputMode="numeric"
          data-autofocus
          value={count}
          error={faultIn(seeds)}
          onChange={(event) => setCount(event.target.value)}
        />
        <TextInput
          size="xs"
          label="First seed"
          inputMode="numeric"
          value={first}
          error={faultIn(readSeed(first))}
          onChange={(event) => setFirst(event.target.value)}
        />
      </SubmissionFields>
      <div>
        <Text size="sm" fw={600}>
          Variants
        </Text>
        <Text size="xs" c="dimmed" mb="xs">
          Each is run with every seed. One that changes nothing is the experiment as saved.
        </Text>
        <VariantList
          noun="variant"
          variants={variants}
          onChange={setVariants}
          blank={CONTROL}
          places={places}
          faultInName={faultInName}
        />
      </div>
      {"value" in seeds && (
        <Text size="sm" c="dimmed" ta="right">
          {counted(seeds.value * Math.max(variants.length, 1), "run")} in all
        </Text>
      )}
    </FormDialog>
  );
}
