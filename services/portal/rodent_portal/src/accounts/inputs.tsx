import {
  PasswordInput,
  type PasswordInputProps,
  TextInput,
  type TextInputProps,
} from "@mantine/core";

const needed = { required: true, withAsterisk: false };

export function EmailInput(props: TextInputProps) {
  return <TextInput label="Email" type="email" autoComplete="username" {...needed} {...props} />;
}

export function CurrentPassword(props: PasswordInputProps) {
  return (
    <PasswordInput
      label="Password"
      autoComplete="current-password"
      visibilityToggleButtonProps={{ "aria-label": "Show what is typed" }}
      {...needed}
      {...props}
    />
  );
}

export function NewPassword(props: PasswordInputProps) {
  return (
    <CurrentPassword
      autoComplete="new-password"
      description="At least 15 characters. A few unrelated words do well."
      {...props}
    />
  );
}

export function CodeInput(props: TextInputProps) {
  return (
    <TextInput
      label="Code"
      description="The six digits from your authenticator, or a recovery code."
      autoComplete="one-time-code"
      spellCheck={false}
      {...needed}
      {...props}
    />
  );
}
