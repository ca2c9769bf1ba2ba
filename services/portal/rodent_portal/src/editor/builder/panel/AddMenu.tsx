import { Menu } from "@mantine/core";
import { Plus } from "lucide-react";
import { pointerTo } from "@/document/paths";
import { pathOfThing, type Thing } from "@/document/things";
import { inWords } from "@/ui/format";
import { GuardedButton } from "@/ui/guarded";
import { notifyFailed } from "@/ui/notify";
import { useEditor } from "../../context";
import { commit, whyNotChange } from "../access";
import { addUsual } from "../operations/usual";
import { chooseTool } from "../store";
import { ALL_TOOLS, type DrawingTool, draws, TOOLS } from "../tools";

const FIRST_FIELD: Record<DrawingTool, string> = {
  rectangle: "rect",
  circle: "circle",
  polygon: "polygon",
  wall: "start",
  door: "width",
  bridge: "rect",
  ramp: "rect",
};

/** Adds a thing without a pointer, and puts the focus in its first dimension. */
export function AddMenu() {
  const editor = useEditor();
  const refusal = whyNotChange(editor);

  function add(tool: DrawingTool) {
    const { document, selection } = editor.draft.getState();
    const added = addUsual(editor.reference, document, tool, selection);
    if (typeof added === "string") return notifyFailed(added);
    chooseTool("select");
    commit(editor, `Add a ${tool}`, added);
    const path = pathOfThing(added.document, added.selection?.[0] as Thing) ?? [];
    editor.draft.setState({ sought: pointerTo([...path, FIRST_FIELD[tool]]) });
  }

  const button = (
    <GuardedButton size="xs" variant="default" flex="none" leftSection={<Plus />} whyNot={refusal}>
      Add
    </GuardedButton>
  );
  if (refusal) return button;
  return (
    <Menu position="bottom-end" width={160} transitionProps={{ duration: 0 }}>
      <Menu.Target>{button}</Menu.Target>
      <Menu.Dropdown>
        {ALL_TOOLS.filter(draws).map((tool) => {
          const Icon = TOOLS[tool].icon;
          return (
            <Menu.Item key={tool} leftSection={<Icon />} onClick={() => add(tool)}>
              {inWords(tool)}
            </Menu.Item>
          );
        })}
      </Menu.Dropdown>
    </Menu>
  );
}
