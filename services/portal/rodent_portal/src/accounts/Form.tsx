import { Button, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Failure } from "@/ui/states";

interface FormProps {
  /** The text of the button. */
  action: string;
  submit: { mutate: () => void; isPending: boolean; error: unknown };
  children: ReactNode;
}

export function Form({ action, submit, children }: FormProps) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit.mutate();
      }}
    >
      <Stack>
        {children}
        <Failure error={submit.error} />
        <Button type="submit" loading={submit.isPending}>
          {action}
        </Button>
      </Stack>
    </form>
  );
}
