import { Group, Select } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { dequal } from "dequal";
import { useState } from "react";
import type { Api } from "@/api/types";
import { useEditor } from "@/editor/context";
import { useModels, useModelVersions } from "@/models/queries";
import { inWords } from "@/ui/format";
import { Explained, GuardedButton } from "@/ui/guarded";
import { Failure } from "@/ui/states";
import { useLiveSession, useRun, useWhyNotSteer } from "./context";
import { Titled } from "./Switches";

type Profile = Api["Controller"]["profile"];
type Choice =
  { profile: Profile; model?: never } | { profile?: never; model: Api["ModelReference"] };

/** The choice takes effect with a button, so that no step is taken under a version on the way. */
export function ControllerChoice() {
  const [{ project, reference }, session, run] = [useEditor(), useLiveSession(), useRun()];
  const whyNot = useWhyNotSteer("rodent");
  const [picked, pick] = useState<Choice>();
  const inForce: Choice = run.model ? { model: run.model } : { profile: run.profile as Profile };
  const { profile, model } = picked ?? inForce;

  const models = useModels(project.id);
  const versions = useModelVersions(models.data?.find(({ name }) => name === model?.name)?.id);
  const handOver = useMutation({
    mutationFn: (controller: Choice) => session.send({ type: "change", change: { controller } }),
    onSuccess: () => pick(undefined),
  });

  function choose(value: string) {
    const found = models.data?.find(({ name }) => `model:${name}` === value);
    handOver.reset();
    pick(
      found
        ? { model: { name: found.name, version: found.newest_version ?? 1 } }
        : { profile: value as Profile },
    );
  }

  const profiles = Object.keys(reference.profiles).map((value) => ({
    value,
    label: inWords(value),
  }));
  const names = (models.data ?? []).map(({ name }) => ({ value: `model:${name}`, label: name }));
  const input = { size: "xs", disabled: whyNot !== undefined, "aria-description": whyNot };
  return (
    <Titled title="In control">
      <Explained whyNot={whyNot}>
        <Group gap="xs" wrap="nowrap">
          <Select
            {...input}
            aria-label="Controller"
            flex={1}
            data={[
              { group: "The baseline rat (an engineered model)", items: profiles },
              { group: "Registered models", items: names },
            ]}
            value={model ? `model:${model.name}` : profile}
            onChange={(value) => value && choose(value)}
          />
          {model && (
            <Select
              {...input}
              aria-label="Model version"
              w={104}
              data={(versions.data?.map(({ number }) => number) ?? [model.version]).map((one) => ({
                value: String(one),
                label: `Version ${one}`,
              }))}
              value={String(model.version)}
              onChange={(version) => pick({ model: { ...model, version: Number(version) } })}
            />
          )}
        </Group>
      </Explained>
      {picked && !dequal(picked, inForce) && (
        <GuardedButton
          size="xs"
          whyNot={whyNot}
          loading={handOver.isPending}
          onClick={() => handOver.mutate(picked)}
        >
          Hand over
        </GuardedButton>
      )}
      <Failure error={handOver.error ?? models.error ?? versions.error} />
    </Titled>
  );
}
