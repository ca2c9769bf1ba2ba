import { Button, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, Navigate, useLocation } from "react-router";
import { http } from "@/api/client";
import { hasCode } from "@/api/problems";
import { Doorway } from "./Doorway";
import { Form } from "./Form";
import { NewPassword } from "./inputs";

export function EmailedLinkPage() {
  const { hash, state } = useLocation();
  // Following "Skip to the content" makes an entry without state.
  const [kept, keep] = useState<string>("");
  if (state && state !== kept) keep(state);
  // The history entry's state survives a reload, and is neither shown nor copied with the address.
  if (hash.includes("=")) return <Navigate to="/account" state={hash.slice(1)} replace />;
  const link = new URLSearchParams(kept);
  const [confirm, reset] = [link.get("confirm"), link.get("reset")];
  if (confirm) return <Confirm key={confirm} token={confirm} />;
  if (reset) return <Reset key={reset} token={reset} />;
  return (
    <Doorway title="This link is incomplete" description="Open the whole link from the email.">
      <Button component={Link} to="/sign-in">
        Go to signing in
      </Button>
    </Doorway>
  );
}

function Confirm({ token }: { token: string }) {
  const [name, setName] = useInputState("");
  const [password, setPassword] = useInputState("");
  const submit = useMutation({
    mutationFn: () => http.POST("/api/v1/auth/confirm", { body: { token, name, password } }),
    // Loaded anew, since someone else may have been signed in.
    onSuccess: () => location.replace("/"),
  });
  if (hasCode(submit.error, "dead-link")) return <DeadLink error={submit.error} ask="/sign-up" />;
  return (
    <Doorway title="Finish your account" description="Members of your projects will see the name.">
      <Form
        action="Create the account"
        submit={{ ...submit, isPending: submit.isPending || submit.isSuccess }}
      >
        <TextInput label="Name" autoComplete="name" value={name} onChange={setName} autoFocus />
        <NewPassword value={password} onChange={setPassword} />
      </Form>
    </Doorway>
  );
}

function Reset({ token }: { token: string }) {
  const [password, setPassword] = useInputState("");
  const submit = useMutation({
    mutationFn: () => http.POST("/api/v1/auth/reset", { body: { token, password } }),
  });
  if (hasCode(submit.error, "dead-link")) return <DeadLink error={submit.error} ask="/recover" />;
  return submit.isSuccess ? (
    <Doorway title="Your password is set" description="Your sign-ins and API tokens have ended.">
      <Button component="a" href="/sign-in">
        Sign in
      </Button>
    </Doorway>
  ) : (
    <Doorway
      title="Choose a new password"
      description="This ends every sign-in and API token of yours. A second factor stays on."
    >
      <Form action="Set the password" submit={submit}>
        <NewPassword value={password} onChange={setPassword} autoFocus />
      </Form>
    </Doorway>
  );
}

function DeadLink({ error, ask }: { error: Error; ask: string }) {
  return (
    <Doorway title="This link no longer works" description={error.message}>
      <Button component={Link} to={ask}>
        Ask for a new link
      </Button>
    </Doorway>
  );
}
