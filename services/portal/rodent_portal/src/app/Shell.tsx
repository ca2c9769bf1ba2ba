import {
  ActionIcon,
  Group,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { Moon, Sun } from "lucide-react";
import { Link, Outlet } from "react-router";
import { UserMenu } from "@/accounts/UserMenu";
import mark from "./mark.svg";
import classes from "./Shell.module.css";

export function Shell() {
  return (
    <>
      <header className={classes.header}>
        <a href="#content" className={classes.skip}>
          Skip to the content
        </a>
        <Link to="/" className={classes.brand}>
          <img src={mark} alt="" width={28} height={28} />
          Rodent Lab
        </Link>
        <Group gap="xs">
          <ThemeSwitch />
          <UserMenu />
        </Group>
      </header>
      <main id="content" tabIndex={-1} className={classes.main}>
        <Outlet />
      </main>
    </>
  );
}

function ThemeSwitch() {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  const label = `Use the ${other} theme`;
  return (
    <Tooltip label={label}>
      <ActionIcon
        variant="subtle"
        color="gray"
        size="lg"
        aria-label={label}
        onClick={() => setColorScheme(other)}
      >
        {other === "dark" ? <Moon /> : <Sun />}
      </ActionIcon>
    </Tooltip>
  );
}
