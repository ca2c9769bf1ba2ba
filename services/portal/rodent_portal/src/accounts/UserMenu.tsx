import { ActionIcon, Menu, Text } from "@mantine/core";
import { BookOpen, LogOut, Settings, UserRound } from "lucide-react";
import { Link } from "react-router";
import { notifyFailed } from "@/ui/notify";
import { signOut, useSession } from "./session";

export function UserMenu() {
  const user = useSession().data;
  if (!user) return null;
  return (
    <Menu position="bottom-end" width={240} shadow="md" withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <ActionIcon aria-label="Your account" size="lg" radius="xl" variant="light">
          <UserRound />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          <Text size="sm" fw={600} c="bright" truncate>
            {user.name}
          </Text>
          <Text size="xs" truncate>
            {user.email}
          </Text>
        </Menu.Label>
        <Menu.Divider />
        <Menu.Item component={Link} to="/settings" leftSection={<Settings />}>
          Settings
        </Menu.Item>
        <Menu.Item component="a" href="/docs" target="_blank" leftSection={<BookOpen />}>
          API reference
        </Menu.Item>
        <Menu.Item leftSection={<LogOut />} onClick={() => signOut().catch(notifyFailed)}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
