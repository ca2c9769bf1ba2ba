import { Menu } from "@mantine/core";
import { Plus } from "lucide-react";
import { pointerTo } from "@/document/paths";
import { nounOf, pathOfThing, type Thing } from "@/document/things";
import { inWords } from "@/ui/format";
import { ExplainedItem, GuardedButton } from "@/ui/guarded";
import { notifyFailed } from "@/ui/notify";
import { useEditor } from "../../context";
import { shownSheet } from "../../draft";
import { commit, whyNotChange, whyNotUse } from "../access";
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
  trigger: "region",
  entry: "position",
  passage: "zone",
};

/** Adds a thing without a pointer, and puts the focus in its first dimension. */
export function AddMenu() {
  const editor = useEditor();
  const refusal = whyNotUse(editor, "trigger") && whyNotChange(editor);

  function add(tool: DrawingTool) {
    const before = editor.draft.getState();
    const added = addUsual(editor.reference, shownSheet(before), tool, before.selection);
    if (typeof added === "string") return notifyFailed(added);
    chooseTool("select");
    commit(editor, tool === "entry" ? "Add an entry point" : `Add a ${tool}`, added);
    const { document, arena } = editor.draft.getState();
    const path = pathOfThing(document, added.selection?.[0] as Thing, arena) ?? [];
    editor.draft.setState({ sought: pointerTo([...path, FIRST_FIELD[tool]]) });
  }

  const button = (
    <GuardedButton size="xs" variant="default" flex="none" leftSection={<Plus />} whyNot={refusal}>
      Add
    </GuardedButton>
  );
  if (refusal) return button;
  return (
    <Menu position="bottom-end" width={220} transitionProps={{ duration: 0 }}>
      <Menu.Target>{button}</Menu.Target>
      <Menu.Dropdown>
        {ALL_TOOLS.filter(draws).map((tool) => {
          const Icon = TOOLS[tool].icon;
          return (
            <ExplainedItem
              key={tool}
              leftSection={<Icon />}
              whyNot={whyNotUse(editor, tool)}
              onClick={() => add(tool)}
            >
              {inWords(nounOf(tool))}
            </ExplainedItem>
          );
        })}
      </Menu.Dropdown>
    </Menu>
  );
}
