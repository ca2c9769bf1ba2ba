import { ActionIcon, Group, Menu, Text, Textarea } from "@mantine/core";
import { useFileDialog, useHotkeys } from "@mantine/hooks";
import { CopyPlus, Download, Ellipsis, MessageSquareText, RotateCcw, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { whyNot } from "@/api/access";
import { useSignInExpired } from "@/api/client";
import { FormDialog } from "@/ui/dialogs";
import { GuardedButton } from "@/ui/guarded";
import { notifyDone, notifyFailed } from "@/ui/notify";
import { usePanel } from "../checks/panel";
import { useDraft, useEditor } from "../context";
import { Conflict } from "./Conflict";
import { exportDraft, importIntoDraft } from "./files";
import { SaveAsNew } from "./SaveAsNew";
import { useIsUnsaved, useSave, useWhyNotStore } from "./useSave";

export function SaveControls() {
  const { draft, project } = useEditor();
  const [dialog, setDialog] = useState<"note" | "copy">();
  const [conflict, setConflict] = useState<{ note: string }>();
  const save = useSave((note) => setConflict({ note }));
  const [isUnsaved, version] = [useIsUnsaved(), useDraft((now) => now.saved.version)];
  const whyNotStore = useWhyNotStore();
  const unchanged = isUnsaved ? undefined : "There are no unsaved edits.";
  const refusal = whyNotStore ?? unchanged;
  const close = () => setDialog(undefined);

  // An ended sign-in has a dialog of its own.
  const saveNow = (note = "") =>
    save.mutate(note, { onError: (error) => useSignInExpired.getState() || notifyFailed(error) });
  useHotkeys(
    [["mod+S", () => (refusal ? notifyDone(refusal) : save.isPending || conflict || saveNow())]],
    [],
    true,
  );

  const files = useFileDialog({
    accept: ".json,application/json",
    multiple: false,
    resetOnOpen: true,
    async onChange(chosen) {
      const file = chosen?.[0];
      if (!file) return;
      try {
        const { isSound } = await importIntoDraft(draft, file);
        if (!isSound) usePanel.setState({ showsJson: true, showsProblems: true });
        notifyDone(
          isSound
            ? `Imported ${file.name}. You can undo it.`
            : `${file.name} has faults. Mend them in its JSON, or undo the import.`,
        );
      } catch (error) {
        notifyFailed(error);
      }
    },
  });

  function discard() {
    const { edit, saved } = draft.getState();
    edit("Discard the edits", () => ({ ...saved.document }));
  }

  return (
    <Group gap="xs" wrap="nowrap">
      <Text size="xs" c="dimmed" ta="right" miw={88}>
        {isUnsaved ? "Unsaved edits" : `Version ${version}`}
      </Text>
      <GuardedButton size="xs" whyNot={refusal} loading={save.isPending} onClick={() => saveNow()}>
        Save
      </GuardedButton>
      <Menu position="bottom-end" width={260} shadow="md">
        <Menu.Target>
          <ActionIcon variant="default" size={30} aria-label="More ways to save">
            <Ellipsis />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Item
            icon={<MessageSquareText />}
            label="Save with a note"
            whyNot={refusal}
            onClick={() => setDialog("note")}
          />
          <Item
            icon={<CopyPlus />}
            label="Save as a new experiment"
            whyNot={whyNotStore}
            onClick={() => setDialog("copy")}
          />
          <Item
            icon={<RotateCcw />}
            label="Discard the edits"
            whyNot={unchanged}
            onClick={discard}
          />
          <Menu.Divider />
          <Item
            icon={<Upload />}
            label="Import a JSON file"
            whyNot={whyNot(project, "researcher")}
            onClick={files.open}
          />
          <Item icon={<Download />} label="Export as JSON" onClick={() => exportDraft(draft)} />
        </Menu.Dropdown>
      </Menu>
      {dialog === "note" && <SaveWithNote onSave={save.mutateAsync} onClose={close} />}
      {dialog === "copy" && <SaveAsNew onClose={close} />}
      {conflict && (
        <Conflict
          onCombined={() => saveNow(conflict.note)}
          onSaveAsNew={() => {
            setConflict(undefined);
            setDialog("copy");
          }}
          onClose={() => setConflict(undefined)}
        />
      )}
    </Group>
  );
}

function Item({
  icon,
  label,
  whyNot,
  onClick,
}: {
  icon: ReactNode;
  label: string;
  whyNot?: string;
  onClick: () => void;
}) {
  return (
    <Menu.Item leftSection={icon} disabled={whyNot !== undefined} onClick={onClick}>
      {label}
      {whyNot && <Text size="xs">{whyNot}</Text>}
    </Menu.Item>
  );
}

function SaveWithNote({
  onSave,
  onClose,
}: {
  onSave: (note: string) => Promise<void>;
  onClose: () => void;
}) {
  const [note, setNote] = useState("");
  return (
    <FormDialog
      title="Save with a note"
      action="Save the version"
      onSubmit={() => onSave(note)}
      onClose={onClose}
    >
      <Textarea
        label="What changed, and why"
        data-autofocus
        maxLength={500}
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
    </FormDialog>
  );
}
