import { Alert, Button } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { MailCheck } from "lucide-react";
import { api, http } from "@/api/client";
import type { Api } from "@/api/types";
import { notifyDone } from "@/ui/notify";
import { Section } from "@/ui/Section";
import { Failure } from "@/ui/states";
import { NewPassword } from "../inputs";
import { ProofDialog } from "./ProofDialog";

export function Password({ user }: { user: Api["User"] }) {
  const [changing, { open, close }] = useDisclosure();
  if (!user.has_password) return <FirstPassword email={user.email} />;
  return (
    <Section
      title="Password"
      description="Use one that you use nowhere else."
      actions={
        <Button variant="default" onClick={open}>
          Change the password
        </Button>
      }
    >
      {changing && <PasswordChange onClose={close} />}
    </Section>
  );
}

function PasswordChange({ onClose }: { onClose: () => void }) {
  const [chosen, setChosen] = useInputState("");
  async function change(proof: Api["Proof"]) {
    await http.POST("/api/v1/me/password", { body: { ...proof, new_password: chosen } });
    notifyDone("Your password is changed.");
  }
  return (
    <ProofDialog
      title="Change your password"
      description="Your other sign-ins end. API tokens go on working."
      action="Change it"
      onSubmit={change}
      onClose={onClose}
    >
      <NewPassword label="New password" value={chosen} onChange={setChosen} />
    </ProofDialog>
  );
}

function FirstPassword({ email }: { email: string }) {
  const ask = api.useMutation("post", "/api/v1/auth/recover");
  return (
    <Section
      title="Password"
      description="This account was made by rodent-server, and has no password yet. Choose one through an emailed link. Doing so ends your present sign-ins and API tokens."
      actions={
        <Button loading={ask.isPending} onClick={() => ask.mutate({ body: { email } })}>
          Email me a link
        </Button>
      }
    >
      {ask.isSuccess && (
        <Alert icon={<MailCheck />}>
          A link is on its way to {email}. Open it within half an hour. A server on your own
          computer keeps its mail at the address that it printed when it started.
        </Alert>
      )}
      <Failure error={ask.error} />
    </Section>
  );
}
