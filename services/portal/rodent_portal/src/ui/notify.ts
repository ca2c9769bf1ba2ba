import { notifications } from "@mantine/notifications";

export function notifyDone(message: string): void {
  notifications.show({ message, withBorder: true });
}

export function notifyFailed(error: unknown): void {
  notifications.show({
    message: messageOf(error),
    color: "red",
    withBorder: true,
    autoClose: 10_000,
  });
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
