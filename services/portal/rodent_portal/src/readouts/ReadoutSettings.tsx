import { Group, Menu } from "@mantine/core";
import { Plus } from "lucide-react";
import { useState } from "react";
import { pathOf } from "@/document/paths";
import type { Readout } from "@/document/readouts";
import { schemaAt } from "@/document/schema";
import { useDraft, useEditor } from "@/editor/context";
import { NumberField } from "@/editor/fields/fields";
import { useRefusal } from "@/editor/fields/useField";
import { Choices, Note } from "@/editor/setup/sections/parts";
import { ExplainedItem, GuardedButton } from "@/ui/guarded";
import { KINDS, usualReadout } from "./kinds";
import { ReadoutFields } from "./ReadoutFields";

export function ReadoutSettings() {
  const readouts = useDraft(({ document }) => document.readouts) ?? [];
  const [list, sought] = pathOf(useDraft((draft) => draft.sought) ?? "");
  const [chosen, choose] = useState(0);
  if (list === "readouts" && sought && Number(sought) !== chosen) choose(Number(sought));
  const index = Math.min(chosen, readouts.length - 1);
  const readout = readouts[index];
  return (
    <>
      <NumberField
        path={["simulation", "bin_s"]}
        label="Time bins"
        description="Each read-out then also comes for every stretch of this length."
        unit="s"
        placeholder="None"
        write={({ simulation }, seconds) => {
          if (seconds === null) delete simulation.bin_s;
          else simulation.bin_s = seconds;
        }}
      />
      {readout ? (
        <Choices
          items={readouts}
          chosen={readout}
          detail={({ type }) => KINDS[type].title}
          onChoose={(item) => choose(readouts.indexOf(item))}
        />
      ) : (
        <Note>
          Read-outs are the measures that a test reports. They come with every run, batch and track.
        </Note>
      )}
      <Group>
        <AddReadout />
      </Group>
      {readout && <ReadoutFields key={index} readout={readout} index={index} />}
    </>
  );
}

function AddReadout() {
  const { draft, reference } = useEditor();
  const document = useDraft((now) => now.document);
  const { readouts = [] } = document;
  const { maxItems = Infinity } = schemaAt(reference, document, ["readouts"]);
  const refusal =
    useRefusal(["readouts"]) ??
    (readouts.length >= maxItems && `An experiment has at most ${maxItems} read-outs.`);

  function add(readout: Readout) {
    draft
      .getState()
      .edit("Add a read-out", () => ({ ...document, readouts: [...readouts, readout] }));
    draft.setState({ sought: `/readouts/${readouts.length}` });
  }

  const button = (
    <GuardedButton size="xs" variant="default" leftSection={<Plus />} whyNot={refusal}>
      Add a read-out
    </GuardedButton>
  );
  if (refusal) return button;
  return (
    <Menu position="bottom-start" width={260} transitionProps={{ duration: 0 }}>
      <Menu.Target>{button}</Menu.Target>
      <Menu.Dropdown>
        {Object.entries(KINDS).map(([type, { title }]) => {
          const made = usualReadout(reference, document, type as Readout["type"]);
          return (
            <ExplainedItem
              key={type}
              whyNot={typeof made === "string" ? made : undefined}
              onClick={() => add(made as Readout)}
            >
              {title}
            </ExplainedItem>
          );
        })}
      </Menu.Dropdown>
    </Menu>
  );
}
