import { useDisclosure } from "@mantine/hooks";
import { http } from "@/api/client";
import type { Api } from "@/api/types";
import { forgetAllOf } from "@/editor/saving/keeping";
import { GuardedButton } from "@/ui/guarded";
import { Section } from "@/ui/Section";
import { leaveEveryTab } from "../session";
import { ProofDialog, whyNoProof } from "./ProofDialog";

async function deleteAccount(user: Api["User"], body: Api["Proof"]) {
  await http.DELETE("/api/v1/me", { body });
  await forgetAllOf(user.id).finally(leaveEveryTab);
}

export function Deletion({ user }: { user: Api["User"] }) {
  const [asked, { open, close }] = useDisclosure();
  return (
    <Section
      title="Delete your account"
      description="Your work stays with its projects, without your name. If you are a project's only lead, first name another or delete the project."
      actions={
        <GuardedButton color="red" variant="light" whyNot={whyNoProof(user)} onClick={open}>
          Delete my account
        </GuardedButton>
      }
    >
      {asked && (
        <ProofDialog
          title="Delete your account?"
          description="Your memberships and API tokens end, and your unsaved edits in this browser are removed. This cannot be undone."
          action="Delete the account"
          danger
          onSubmit={(proof) => deleteAccount(user, proof)}
          onClose={close}
        />
      )}
    </Section>
  );
}
