import { Button, Group, Select, TextInput } from "@mantine/core";
import { type SubmitEvent, useState } from "react";
import type { Api } from "@/api/types";
import { readSeed } from "../seeds";
import { useOpenRun } from "./useOpenRun";

export function OpenBySeed({ batch }: { batch: Api["Batch"] }) {
  const names = Object.keys(batch.variants);
  const [variant, setVariant] = useState(names[0] ?? null);
  const [seed, setSeed] = useState("");
  const [fault, setFault] = useState<string>();
  const open = useOpenRun(batch.id, ({ message }) => setFault(message));

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const reading = readSeed(seed);
    if ("fault" in reading) setFault(reading.fault);
    else open.mutate({ seed: reading.value, variant });
  }

  return (
    <form aria-label="Open a run by its seed" onSubmit={submit}>
      <Group gap="xs" align="flex-start">
        {names.length > 1 && (
          <Select
            size="xs"
            w={140}
            aria-label="Variant"
            data={names}
            value={variant}
            onChange={setVariant}
          />
        )}
        <TextInput
          size="xs"
          w={150}
          aria-label="Seed"
          placeholder="Seed"
          inputMode="numeric"
          value={seed}
          error={fault}
          errorProps={{ role: "alert" }}
          onChange={(event) => {
            setSeed(event.target.value);
            setFault(undefined);
          }}
        />
        <Button type="submit" size="xs" variant="default" loading={open.isPending}>
          Open
        </Button>
      </Group>
    </form>
  );
}
