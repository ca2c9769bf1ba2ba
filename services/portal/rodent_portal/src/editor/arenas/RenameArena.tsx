import { TextInput } from "@mantine/core";
import { useState } from "react";
import { arenaId, arenaNamed } from "@/document/arenas";
import { schemaAt } from "@/document/schema";
import { FormDialog } from "@/ui/dialogs";
import { Explained } from "@/ui/guarded";
import { commit, whyNotBecome } from "../builder/access";
import { withArenaRenamed } from "../builder/operations/references";
import { useDraft, useEditor, useSheet } from "../context";

export function RenameArena({ onClose }: { onClose: () => void }) {
  const editor = useEditor();
  const document = useDraft((draft) => draft.document);
  const { arena } = useSheet();
  const was = arenaId(arena);
  const [label, setLabel] = useState(arena.label ?? "");
  const [id, setId] = useState(was);
  const schemaOf = (key: string) => schemaAt(editor.reference, document, ["arena", key]);
  const refusal = whyNotBecome(editor, withArenaRenamed(document, was, `${was} `, label));
  const fault = new RegExp(schemaOf("id").pattern ?? "").test(id)
    ? id !== was && arenaNamed(document, id) && "Another arena has this id."
    : "Use letters, digits, _ and - only.";

  async function rename() {
    if (fault) throw new Error("Choose another id.");
    commit(editor, "Rename an arena", { document: withArenaRenamed(document, was, id, label) });
    editor.draft.setState({ arena: id });
  }

  return (
    <FormDialog title="Rename this arena" action="Rename" onSubmit={rename} onClose={onClose}>
      <TextInput
        label="Label"
        data-autofocus
        placeholder="None"
        maxLength={schemaOf("label").maxLength}
        value={label}
        onChange={(event) => setLabel(event.target.value)}
      />
      <Explained whyNot={refusal}>
        <TextInput
          label="Id"
          description="Its name in the results. Sources, zones and passages follow it."
          spellCheck={false}
          disabled={refusal !== undefined}
          aria-description={refusal}
          maxLength={schemaOf("id").maxLength}
          value={id}
          error={fault}
          onChange={(event) => setId(event.target.value)}
        />
      </Explained>
    </FormDialog>
  );
}
