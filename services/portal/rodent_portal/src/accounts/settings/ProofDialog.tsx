import { Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ComponentProps, ReactNode } from "react";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { CodeInput, CurrentPassword } from "../inputs";
import { useSession } from "../session";

type ProofDialogProps = Omit<ComponentProps<typeof FormDialog>, "onSubmit" | "children"> & {
  description: string;
  onSubmit: (proof: Api["Proof"]) => Promise<unknown>;
  children?: ReactNode;
};

/** Before a weighty change, the user shows that it is still they. */
export function ProofDialog({ description, onSubmit, children, ...dialog }: ProofDialogProps) {
  const needsCode = useSession().data?.has_second_factor;
  const [password, setPassword] = useInputState("");
  const [code, setCode] = useInputState("");
  return (
    <FormDialog {...dialog} onSubmit={() => onSubmit({ password, code })}>
      <Text size="sm">{description}</Text>
      <CurrentPassword
        label="Current password"
        value={password}
        onChange={setPassword}
        data-autofocus
      />
      {children}
      {needsCode && <CodeInput value={code} onChange={setCode} />}
    </FormDialog>
  );
}

export const whyNoProof = (user: Api["User"]) =>
  !user.has_password && "This takes a password, and you have none yet. Get one above.";
