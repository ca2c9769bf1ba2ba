import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { http } from "@/api/client";
import { hasCode } from "@/api/problems";
import { Form } from "./Form";
import { CodeInput, CurrentPassword, EmailInput } from "./inputs";
import { refreshSession } from "./session";

export function SignInForm({ knownEmail = "" }: { knownEmail?: string }) {
  const [email, setEmail] = useInputState(knownEmail);
  const [password, setPassword] = useInputState("");
  const [code, setCode] = useInputState("");
  const [needsCode, setNeedsCode] = useState(false);
  const submit = useMutation({
    async mutationFn() {
      try {
        await http.POST("/api/v1/auth/sign-in", { body: { email, password, code } });
      } catch (error) {
        if (needsCode || !hasCode(error, "code-required")) throw error;
        return setNeedsCode(true);
      }
      await refreshSession();
    },
  });
  return (
    <Form action="Sign in" submit={submit}>
      <EmailInput value={email} onChange={setEmail} autoFocus={!knownEmail} />
      <CurrentPassword value={password} onChange={setPassword} data-autofocus />
      {needsCode && <CodeInput value={code} onChange={setCode} autoFocus />}
    </Form>
  );
}
