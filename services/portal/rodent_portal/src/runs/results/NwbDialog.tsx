import { NativeSelect, NumberInput, SimpleGrid, Text, TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import type { ChangeEvent } from "react";
import { http, replyOf } from "@/api/client";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { download } from "@/ui/download";

const SEXES = [
  { value: "", label: "" },
  { value: "F", label: "Female" },
  { value: "M", label: "Male" },
  { value: "O", label: "Other" },
  { value: "U", label: "Unknown" },
];

/** Asks for what NWB must say of a real animal. */
export function NwbDialog({ runId, onClose }: { runId: string; onClose: () => void }) {
  const [told, tell] = useSetState({ subject_id: "", species: "", sex: "", days: "", start: "" });
  const asking = (name: keyof typeof told) => ({
    required: true,
    value: told[name],
    onChange: (event: ChangeEvent<{ value: string }>) => tell({ [name]: event.target.value }),
  });

  async function save() {
    const { days, start, sex, ...named } = told;
    const subject = { ...named, sex: sex as Api["NwbSubject"]["sex"], age: `P${days}D` };
    const request = http.POST("/api/v1/runs/{run_id}/recording/nwb", {
      params: { path: { run_id: runId } },
      body: { subject, session_start: new Date(start).toISOString() },
      parseAs: "blob",
    });
    download(`run-${runId}.nwb`, await replyOf(request), "application/x-hdf5");
  }

  return (
    <FormDialog title="Download as NWB" action="Download" onSubmit={save} onClose={onClose}>
      <Text size="sm">
        NWB describes the animal and the session, which a track does not. Your answers go into the
        file, and are not stored.
      </Text>
      <TextInput label="The animal's id" data-autofocus {...asking("subject_id")} />
      <TextInput
        label="Species"
        description="Its Latin name, such as Rattus norvegicus or Mus musculus"
        {...asking("species")}
      />
      <SimpleGrid cols={2}>
        <NativeSelect label="Sex" data={SEXES} {...asking("sex")} />
        <NumberInput
          label="Age in days"
          hideControls
          allowNegative={false}
          allowDecimal={false}
          {...asking("days")}
          onChange={(days) => tell({ days: String(days) })}
        />
      </SimpleGrid>
      <TextInput
        type="datetime-local"
        label="Start of the session"
        description={`In your time zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone}`}
        {...asking("start")}
      />
    </FormDialog>
  );
}
