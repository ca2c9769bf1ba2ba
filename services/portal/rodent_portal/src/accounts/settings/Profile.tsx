import { Button, Group, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { notifyDone } from "@/ui/notify";
import { Section } from "@/ui/Section";
import { Failure } from "@/ui/states";
import { refreshSession } from "../session";

export function Profile({ user }: { user: Api["User"] }) {
  const [name, setName] = useInputState(user.name);
  const rename = api.useMutation("patch", "/api/v1/me", {
    onSuccess: () => refreshSession().then(() => notifyDone("Your name is saved.")),
  });
  return (
    <Section
      title="Profile"
      description={`You sign in as ${user.email}. Members of your projects see your name.`}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          rename.mutate({ body: { name } });
        }}
      >
        <Group align="flex-end" gap="xs">
          <TextInput label="Name" autoComplete="name" w={320} value={name} onChange={setName} />
          <Button type="submit" variant="default" loading={rename.isPending}>
            Save the name
          </Button>
        </Group>
      </form>
      <Failure error={rename.error} />
    </Section>
  );
}
