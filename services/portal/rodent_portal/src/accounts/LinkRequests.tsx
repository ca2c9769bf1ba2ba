import { Button } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { http } from "@/api/client";
import { Doorway, TextLink } from "./Doorway";
import { Form } from "./Form";
import { EmailInput } from "./inputs";

export function SignUpPage() {
  return (
    <LinkRequest
      route="/api/v1/auth/sign-up"
      title="Create an account"
      description="We will email you a link with which to choose a password."
      sent={(email) => `A message is on its way to ${email}. Open its link within a day.`}
    />
  );
}

export function RecoverPage() {
  return (
    <LinkRequest
      route="/api/v1/auth/recover"
      title="Get a new password"
      description="We will email you a link with which to choose one."
      sent={(email) =>
        `If ${email} has an account, a link is on its way. Open it within half an hour.`
      }
    />
  );
}

interface LinkRequestProps {
  route: "/api/v1/auth/sign-up" | "/api/v1/auth/recover";
  title: string;
  description: string;
  sent: (email: string) => string;
}

function LinkRequest({ route, title, description, sent }: LinkRequestProps) {
  const [email, setEmail] = useInputState("");
  const submit = useMutation({ mutationFn: () => http.POST(route, { body: { email } }) });
  const footer = <TextLink to="/sign-in">Back to signing in</TextLink>;
  return submit.isSuccess ? (
    <Doorway title="Check your email" description={sent(email)} footer={footer}>
      <Button variant="default" onClick={submit.reset}>
        Send it again, or change the address
      </Button>
    </Doorway>
  ) : (
    <Doorway title={title} description={description} footer={footer}>
      <Form action="Send the link" submit={submit}>
        <EmailInput value={email} onChange={setEmail} autoFocus />
      </Form>
    </Doorway>
  );
}
