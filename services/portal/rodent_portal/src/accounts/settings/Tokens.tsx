import { Badge, Button, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api, http, refresh } from "@/api/client";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { formatTime } from "@/ui/format";
import { PagedTable, paging } from "@/ui/PagedTable";
import { Section } from "@/ui/Section";
import { MadeToken, NewToken } from "./NewToken";
import { useAllProjects } from "./useAllProjects";

export function Tokens() {
  const tokens = api.useInfiniteQuery("get", "/api/v1/me/tokens", {}, paging);
  const projects = useAllProjects();
  const [creating, { open, close }] = useDisclosure();
  const [made, setMade] = useState<Api["CreatedToken"]>();
  const [revoking, setRevoking] = useState<Api["Token"]>();
  const reach = ({ project_id }: Api["Token"]) =>
    project_id
      ? (projects.data?.find(({ id }) => id === project_id)?.name ?? "One project")
      : "All";
  return (
    <Section
      title="API tokens"
      description="A token lets Python, or any other program, act as you."
      actions={
        <Button variant="default" leftSection={<Plus />} onClick={open}>
          New token
        </Button>
      }
    >
      <PagedTable
        label="API tokens"
        query={tokens}
        empty={<Text size="sm">You have no tokens.</Text>}
        columns={[
          { title: "Name", cell: (token) => token.name },
          { title: "Projects", cell: reach },
          { title: "Access", cell: (token) => (token.read_only ? "Read only" : "Read and write") },
          { title: "Created", cell: (token) => formatTime(token.created_at) },
          { title: "Expires", cell: expiry },
          {
            title: "Actions",
            actions: true,
            cell: (token) => (
              <Button
                variant="default"
                size="compact-sm"
                aria-label={`Revoke ${token.name}`}
                onClick={() => setRevoking(token)}
              >
                Revoke
              </Button>
            ),
          },
        ]}
      />
      {creating && <NewToken onMade={setMade} onClose={close} />}
      {!creating && made && <MadeToken token={made.token} onClose={() => setMade(undefined)} />}
      {revoking && <Revoke token={revoking} onClose={() => setRevoking(undefined)} />}
    </Section>
  );
}

function expiry({ expires_at }: Api["Token"]) {
  if (!expires_at) return "Never";
  if (Date.parse(expires_at) > Date.now()) return formatTime(expires_at);
  return <Badge color="gray">Expired</Badge>;
}

function Revoke({ token, onClose }: { token: Api["Token"]; onClose: () => void }) {
  async function revoke() {
    await http.DELETE("/api/v1/me/tokens/{token_id}", { params: { path: { token_id: token.id } } });
    await refresh("/api/v1/me/tokens");
  }
  return (
    <FormDialog
      title="Revoke this token?"
      action="Revoke it"
      danger
      onSubmit={revoke}
      onClose={onClose}
    >
      <Text size="sm">
        Programs that use <b>{token.name}</b> lose their access at once.
      </Text>
    </FormDialog>
  );
}
