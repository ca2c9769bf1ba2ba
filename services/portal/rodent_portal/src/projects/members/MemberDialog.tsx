import { Checkbox, Radio, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import type { Scope } from "@/api/access";
import { http, refresh } from "@/api/client";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { inWords } from "@/ui/format";
import { inProject, useOpenProject } from "../context";
import { type Access, EVERY_SCOPE, ROLES, SCOPES } from "./roles";

interface MemberDialogProps {
  /** Whom to change. With none, it adds someone. */
  member?: Api["Member"];
  onClose: () => void;
}

export function MemberDialog({ member, onClose }: MemberDialogProps) {
  const project = useOpenProject();
  const [email, setEmail] = useState(member?.email ?? "");
  const [role, setRole] = useState(member?.role ?? "researcher");
  const [scopes, setScopes] = useState(member?.role === "researcher" ? member.scopes : EVERY_SCOPE);

  async function save() {
    const access = { role, scopes: role === "researcher" ? scopes : null };
    await (member
      ? http.PATCH("/api/v1/projects/{project_id}/members/{member_id}", {
          params: { path: { project_id: project.id, member_id: member.id } },
          body: access,
        })
      : http.POST("/api/v1/projects/{project_id}/members", {
          ...inProject(project),
          body: { email, ...access },
        }));
    // The project too, since leads can change their own role.
    await refresh("/api/v1/projects");
  }

  return (
    <FormDialog
      title={member ? "Change a member's access" : "Add a member"}
      action={member ? "Save the access" : "Add the member"}
      size="lg"
      onSubmit={save}
      onClose={onClose}
    >
      <TextInput
        type="email"
        label="Email address"
        description={!member && "They get an email, and have access at once or on signing up."}
        required
        withAsterisk={false}
        autoComplete="off"
        disabled={Boolean(member)}
        data-autofocus={member ? undefined : true}
        value={email}
        onChange={(event) => setEmail(event.target.value)}
      />
      <Radio.Group
        label="Role"
        value={role}
        onChange={(chosen) => setRole(chosen as Access["role"])}
      >
        <Stack gap="xs" mt={6}>
          {Object.entries(ROLES).map(([name, allows]) => (
            <Radio key={name} value={name} label={inWords(name)} description={allows} />
          ))}
        </Stack>
      </Radio.Group>
      {role === "researcher" && (
        <Checkbox.Group
          label="Scopes"
          description="What they may change, in an experiment or during a run. Creating an experiment takes all of them."
          value={scopes}
          onChange={(chosen) => setScopes(chosen as Scope[])}
        >
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs" mt="xs">
            {Object.entries(SCOPES).map(([name, covers]) => (
              <Checkbox key={name} value={name} label={inWords(name)} description={covers} />
            ))}
          </SimpleGrid>
        </Checkbox.Group>
      )}
    </FormDialog>
  );
}
