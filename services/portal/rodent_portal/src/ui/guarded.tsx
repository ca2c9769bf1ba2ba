import {
  ActionIcon,
  type ActionIconProps,
  Button,
  type ButtonProps,
  type ElementProps,
  Menu,
  type MenuItemProps,
  Text,
  Tooltip,
} from "@mantine/core";
import type { MouseEvent, ReactNode } from "react";

interface Guard {
  /** The reason for which it is disabled, if it is. */
  whyNot?: string | false;
}

/** It stays focusable, unlike a button with `disabled`, so that the keyboard can reach the reason. */
function refusing(whyNot: Guard["whyNot"]) {
  if (!whyNot) return {};
  const onClick = (event: MouseEvent) => event.preventDefault();
  return { "aria-disabled": true, "aria-description": whyNot, "data-disabled": true, onClick };
}

export function GuardedButton({
  whyNot,
  ...props
}: Guard & ButtonProps & ElementProps<"button", keyof ButtonProps>) {
  return (
    <Tooltip label={whyNot} disabled={!whyNot}>
      <Button {...props} {...refusing(whyNot)} />
    </Tooltip>
  );
}

type IconButtonProps = Guard &
  ActionIconProps &
  ElementProps<"button", keyof ActionIconProps> & { label: string; shortcut?: string };

export function IconButton({ whyNot, label, shortcut, ...props }: IconButtonProps) {
  const named = shortcut ? `${label} (${shortcut})` : label;
  return (
    <Tooltip label={whyNot ? `${label}. ${whyNot}` : named}>
      <ActionIcon
        variant="subtle"
        color="gray"
        aria-label={label}
        {...props}
        {...refusing(whyNot)}
      />
    </Tooltip>
  );
}

/** A menu's item, with the reason beneath it while it is disabled. */
export function ExplainedItem({
  whyNot,
  children,
  ...props
}: Guard & MenuItemProps & { onClick: () => void }) {
  if (!whyNot) return <Menu.Item {...props}>{children}</Menu.Item>;
  return (
    <Menu.Item {...props} aria-disabled c="dimmed" closeMenuOnClick={false} onClick={undefined}>
      {children}
      <Text size="xs">{whyNot}</Text>
    </Menu.Item>
  );
}

/** Says why the input inside is disabled. */
export function Explained({ whyNot, children }: Guard & { children: ReactNode }) {
  return (
    <Tooltip label={whyNot} disabled={!whyNot}>
      <div>{children}</div>
    </Tooltip>
  );
}
