import { Group, Title } from "@mantine/core";
import { History, PencilRuler, SlidersHorizontal } from "lucide-react";
import { LinkTabs } from "@/ui/LinkTabs";
import { Trail, usePageTitle } from "@/ui/Page";
import { useDraft, useEditor } from "./context";
import classes from "./Editor.module.css";
import { SaveControls } from "./saving/SaveControls";
import { UndoControls } from "./UndoControls";

const TABS = [
  { to: "setup", label: "Set-up", icon: <SlidersHorizontal /> },
  { to: "arena", label: "Arena", icon: <PencilRuler /> },
  { to: "history", label: "History", icon: <History /> },
];

export function Heading() {
  const { project } = useEditor();
  const name = useDraft((draft) => draft.document.name) || "Unnamed";
  usePageTitle(name);
  return (
    <div className={classes.heading}>
      <div className={classes.name}>
        <Trail
          crumbs={[
            { label: "Projects", to: "/" },
            { label: project.name, to: `/projects/${project.id}` },
          ]}
        />
        <Title order={1} size="h2" lineClamp={1}>
          {name}
        </Title>
      </div>
      <div className={classes.tabs}>
        <LinkTabs label="Parts of the experiment" tabs={TABS} />
      </div>
      <Group className={classes.controls} gap="xs" wrap="nowrap">
        <UndoControls />
        <SaveControls />
      </Group>
    </div>
  );
}
