import { Select } from "@mantine/core";
import type { Api } from "@/api/types";
import { useModels, useModelVersions } from "@/models/queries";
import { Explained } from "@/ui/guarded";
import { Failure } from "@/ui/states";
import { useEditor } from "../../context";
import { useField } from "../../fields/useField";
import { Note } from "./parts";

/** What moves the rat: the baseline, or a version of one of the project's models. */
export function ModelFields() {
  const project_id = useEditor().project.id;
  const { value, set, refusal, input } = useField<Api["ModelReference"] | null>({
    path: ["controller", "model"],
    label: "Controller",
  });
  const models = useModels(project_id);
  const named = (name?: string | null) => models.data?.find((model) => model.name === name);
  const names = new Set(
    [...(models.data ?? []), ...(value ? [value] : [])].map(({ name }) => name),
  );
  return (
    <>
      <Explained whyNot={refusal}>
        <Select
          {...input}
          data={[{ value: "", label: "The baseline rat" }, ...names]}
          value={value?.name ?? ""}
          error={value && models.data && !named(value.name) && "This project has no such model."}
          onChange={(name) => {
            if (name !== (value?.name ?? ""))
              set(name ? { name, version: named(name)?.newest_version ?? 1 } : null);
          }}
        />
      </Explained>
      <Failure error={models.error} retry={models.refetch} />
      {models.data?.length === 0 && <Note>Upload a model to the project to choose it here.</Note>}
      {value && <VersionField model_id={named(value.name)?.id} />}
    </>
  );
}

function VersionField({ model_id }: { model_id?: string }) {
  const { value, set, refusal, input } = useField<number>({
    path: ["controller", "model", "version"],
    label: "Model version",
  });
  const versions = useModelVersions(model_id);
  const numbers = versions.data?.map(({ number }) => number);
  return (
    <Explained whyNot={refusal}>
      <Select
        {...input}
        data={[...new Set([...(numbers ?? []), value])].map(String)}
        value={String(value)}
        error={
          versions.error?.message ??
          (numbers?.includes(value) === false && "There is no such version.")
        }
        onChange={(number) => set(Number(number))}
      />
    </Explained>
  );
}
