import { Button, Modal, Stack, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { useSignInExpired } from "@/api/client";
import { useFocusGivenBack } from "@/ui/dialogs";
import { notifyFailed } from "@/ui/notify";
import { SignInForm } from "./SignInForm";
import { signOut } from "./session";

export function SignInAgain({ email }: { email: string }) {
  // Escape would otherwise close a dialog beneath this one, with all that was typed in it.
  useWindowEvent("keydown", swallowEscape, true);
  return useSignInExpired() && <SignInDialog email={email} />;
}

function swallowEscape(event: KeyboardEvent): void {
  if (event.key === "Escape" && useSignInExpired.getState()) event.stopImmediatePropagation();
}

function SignInDialog({ email }: { email: string }) {
  useFocusGivenBack();
  return (
    <Modal
      opened
      title="Sign in again"
      onClose={() => {}}
      withCloseButton={false}
      returnFocus={false}
      zIndex={350}
      overlayProps={{ blur: 4 }}
    >
      <Stack>
        <Text size="sm">Your sign-in has ended. This page stays as you left it.</Text>
        <SignInForm knownEmail={email} />
        <Button variant="default" onClick={() => signOut().catch(notifyFailed)}>
          Leave this page
        </Button>
      </Stack>
    </Modal>
  );
}
