import { Button, Group, Modal, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useFocusGivenBack } from "./dialogs";

interface ResultDialogProps {
  title: string;
  onClose: () => void;
  /** It cannot be shown again, so a stray Escape does not close it. */
  once?: boolean;
  size?: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** Shows what a form has made. Render it only while it is open. */
export function ResultDialog({ once, actions, children, ...modal }: ResultDialogProps) {
  useFocusGivenBack();
  return (
    <Modal opened closeOnClickOutside={false} closeOnEscape={!once} returnFocus={false} {...modal}>
      <Stack>
        {children}
        <Group justify="flex-end" gap="xs">
          {actions}
          <Button onClick={modal.onClose}>Done</Button>
        </Group>
      </Stack>
    </Modal>
  );
}
