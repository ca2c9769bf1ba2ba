import { Checkbox, NativeSelect, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { http, refresh, replyOf } from "@/api/client";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { counted } from "@/ui/format";
import { ResultDialog } from "@/ui/ResultDialog";
import { Snippet } from "@/ui/Snippet";
import { Failure } from "@/ui/states";
import { useAllProjects } from "./useAllProjects";

const LIFETIMES = [
  ...[1, 7, 30, 90, 365].map((days) => ({ value: `${days}`, label: `In ${counted(days, "day")}` })),
  { value: "", label: "Never" },
];

interface NewTokenProps {
  onMade: (token: Api["CreatedToken"]) => void;
  onClose: () => void;
}

export function NewToken({ onMade, onClose }: NewTokenProps) {
  const projects = useAllProjects();
  const [name, setName] = useInputState("");
  const [days, setDays] = useInputState("90");
  const [project, setProject] = useInputState("");
  const [readOnly, setReadOnly] = useInputState(false);
  async function create() {
    const body = {
      name,
      expires_in_days: days ? Number(days) : null,
      project_id: project || null,
      read_only: readOnly,
    };
    onMade(await replyOf(http.POST("/api/v1/me/tokens", { body })));
    refresh("/api/v1/me/tokens");
  }
  return (
    <FormDialog title="New API token" action="Create the token" onSubmit={create} onClose={onClose}>
      <TextInput
        label="Name"
        description="Say where it will be used."
        required
        value={name}
        onChange={setName}
        data-autofocus
      />
      <NativeSelect label="Expires" data={LIFETIMES} value={days} onChange={setDays} />
      <NativeSelect label="Project" value={project} onChange={setProject}>
        <option value="">All my projects</option>
        {projects.data?.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </NativeSelect>
      <Failure error={projects.error} retry={projects.refetch} />
      <Checkbox
        label="Read only"
        description="It can fetch experiments and results, and change nothing."
        checked={readOnly}
        onChange={setReadOnly}
      />
    </FormDialog>
  );
}

export function MadeToken({ token, onClose }: { token: string; onClose: () => void }) {
  const python = `import rodent\n\nclient = rodent.login("${location.origin}", token="${token}")`;
  return (
    <ResultDialog title="Copy your token" size="lg" once onClose={onClose}>
      <Text size="sm">It is shown only now. Keep it as you would a password.</Text>
      <Snippet label="Token" text={token} />
      <Snippet label="In Python" text={python} />
    </ResultDialog>
  );
}
