import { Button, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { GuardedButton } from "./guarded";
import { Failure } from "./states";

interface FormDialogProps {
  title: string;
  /** The text of the button. */
  action: string;
  /** The dialog closes when this succeeds, and shows its error otherwise. */
  onSubmit: () => Promise<unknown>;
  onClose: () => void;
  /** Why it cannot be sent yet, if it cannot. */
  whyNot?: string | false;
  danger?: boolean;
  size?: string;
  children: ReactNode;
}

/** Render it only while it is open, so that it starts afresh each time. */
export function FormDialog({
  title,
  action,
  onSubmit,
  onClose,
  whyNot,
  danger,
  size,
  children,
}: FormDialogProps) {
  useFocusGivenBack();
  const submit = useMutation({ mutationFn: onSubmit, onSuccess: () => onClose() });
  return (
    <Modal
      opened
      title={title}
      onClose={onClose}
      size={size}
      closeOnClickOutside={false}
      returnFocus={false}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          submit.mutate();
        }}
      >
        <Stack>
          {children}
          <Failure error={submit.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <GuardedButton
              whyNot={whyNot}
              type="submit"
              color={danger ? "red" : undefined}
              loading={submit.isPending}
            >
              {action}
            </GuardedButton>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

/** Mantine gives focus back when a dialog closes, and not when it is removed. */
export function useFocusGivenBack(): void {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
}

interface DeleteByNameProps {
  kind: string;
  name: string;
  onDelete: (typed: string) => Promise<unknown>;
  onClose: () => void;
  /** What goes with it. */
  children: ReactNode;
}

export function DeleteByName({ kind, name, onDelete, onClose, children }: DeleteByNameProps) {
  const [typed, setTyped] = useState("");
  return (
    <FormDialog
      title={`Delete this ${kind}?`}
      action={`Delete the ${kind}`}
      danger
      onSubmit={() => onDelete(typed)}
      onClose={onClose}
    >
      <Text size="sm">{children} This cannot be undone.</Text>
      {name && (
        <TextInput
          label={`Type its name, ${name}`}
          required
          data-autofocus
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
    </FormDialog>
  );
}
