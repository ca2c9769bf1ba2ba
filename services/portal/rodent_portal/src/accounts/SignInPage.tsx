import { Code, Text } from "@mantine/core";
import { Navigate, useLocation } from "react-router";
import { Doorway, TextLink } from "./Doorway";
import { SignInForm } from "./SignInForm";
import { useSession } from "./session";

export function SignInPage() {
  const { state } = useLocation();
  if (useSession().data) return <Navigate to={state?.from ?? "/"} replace />;
  return (
    <Doorway
      title="Sign in"
      description="Design, run and review simulated studies of rodent behaviour."
      footer={
        <>
          New here? <TextLink to="/sign-up">Create an account</TextLink>
        </>
      }
    >
      <SignInForm />
      <Text size="sm" c="dimmed">
        <TextLink to="/recover">Get a new password</TextLink> if you forgot yours, or if{" "}
        <Code style={{ whiteSpace: "nowrap" }}>rodent-server</Code> made your account without one.
      </Text>
    </Doorway>
  );
}
