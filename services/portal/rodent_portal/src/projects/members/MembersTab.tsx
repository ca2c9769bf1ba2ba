import { Badge } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { UserPlus } from "lucide-react";
import { whyNot } from "@/api/access";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { GuardedButton } from "@/ui/guarded";
import { type Column, PagedTable, paging } from "@/ui/PagedTable";
import { inProject, useOpenProject } from "../context";
import { Detail, RoleBadge, TabHeading } from "../parts";
import { MemberActions } from "./MemberActions";
import { MemberDialog } from "./MemberDialog";
import { describeAccess } from "./roles";

const COLUMNS: Column<Api["Member"]>[] = [
  {
    title: "Member",
    cell: ({ name, email }) => (
      <>
        {name || email}
        {name && <Detail>{email}</Detail>}
      </>
    ),
  },
  { title: "Role", cell: (member) => <RoleBadge of={member} /> },
  { title: "Access", cell: describeAccess },
  {
    title: "Status",
    cell: ({ status }) => (
      <Badge color={status === "invited" ? "yellow" : "gray"} miw="max-content">
        {status === "invited" ? "Invited" : "Joined"}
      </Badge>
    ),
  },
  { title: "Actions", actions: true, cell: (member) => <MemberActions member={member} /> },
];

export function MembersTab() {
  const project = useOpenProject();
  const query = api.useInfiniteQuery(
    "get",
    "/api/v1/projects/{project_id}/members",
    inProject(project),
    paging,
  );
  const [adding, { open, close }] = useDisclosure();
  return (
    <>
      <TabHeading
        action={
          <GuardedButton leftSection={<UserPlus />} whyNot={whyNot(project, "lead")} onClick={open}>
            Add a member
          </GuardedButton>
        }
      >
        Members show as invited until they first open the project.
      </TabHeading>
      <PagedTable label="Members" query={query} columns={COLUMNS} empty={null} />
      {adding && <MemberDialog onClose={close} />}
    </>
  );
}
