import { Text } from "@mantine/core";
import { LogOut, Pencil, UserMinus } from "lucide-react";
import { useState } from "react";
import { useSession } from "@/accounts/session";
import { whyNot } from "@/api/access";
import { http, refresh } from "@/api/client";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { IconButton } from "@/ui/guarded";
import { inProject, useExit, useOpenProject } from "../context";
import { RowActions } from "../parts";
import { MemberDialog } from "./MemberDialog";

export function MemberActions({ member }: { member: Api["Member"] }) {
  const project = useOpenProject();
  const exit = useExit();
  const own = useSession().data?.email === member.email;
  const [dialog, setDialog] = useState<"change" | "remove" | "leave">();
  const close = () => setDialog(undefined);
  const leave = () =>
    http.POST("/api/v1/projects/{project_id}/leave", inProject(project)).then(exit);

  async function remove() {
    await http.DELETE("/api/v1/projects/{project_id}/members/{member_id}", {
      params: { path: { project_id: project.id, member_id: member.id } },
    });
    await refresh("/api/v1/projects/{project_id}/members");
  }

  return (
    <RowActions>
      <IconButton
        label="Change access"
        whyNot={whyNot(project, "lead")}
        onClick={() => setDialog("change")}
      >
        <Pencil />
      </IconButton>
      {own ? (
        <IconButton label="Leave" onClick={() => setDialog("leave")}>
          <LogOut />
        </IconButton>
      ) : (
        <IconButton
          label="Remove"
          whyNot={whyNot(project, "lead")}
          onClick={() => setDialog("remove")}
        >
          <UserMinus />
        </IconButton>
      )}
      {dialog === "change" && <MemberDialog member={member} onClose={close} />}
      {dialog === "remove" && (
        <FormDialog
          title="Remove this member?"
          action="Remove the member"
          danger
          onSubmit={remove}
          onClose={close}
        >
          <Text size="sm" style={{ overflowWrap: "anywhere" }}>
            <b>{member.email}</b> loses access at once. Their work stays with the project.
          </Text>
        </FormDialog>
      )}
      {dialog === "leave" && (
        <FormDialog
          title="Leave this project?"
          action="Leave the project"
          danger
          onSubmit={leave}
          onClose={close}
        >
          <Text size="sm">
            You lose access at once, and only a lead can add you again. Your work stays with the
            project.
          </Text>
        </FormDialog>
      )}
    </RowActions>
  );
}
