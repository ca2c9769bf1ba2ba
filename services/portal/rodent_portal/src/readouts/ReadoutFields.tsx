import { Group, Paper, Text } from "@mantine/core";
import { Trash2 } from "lucide-react";
import { type Readout, readoutsRenamed, readoutsWithout } from "@/document/readouts";
import { listOf, nameOf } from "@/document/things";
import { commit, commitRemoval } from "@/editor/builder/access";
import { useInspection } from "@/editor/checks/inspection";
import { useDraft, useEditor } from "@/editor/context";
import {
  ChoiceField,
  ChoicesField,
  NumberField,
  SwitchField,
  TextField,
} from "@/editor/fields/fields";
import { IdField } from "@/editor/fields/IdField";
import { useRefusal } from "@/editor/fields/useField";
import { Pairs } from "@/editor/setup/sections/parts";
import { GuardedButton } from "@/ui/guarded";
import { termsIn } from "./kinds";

/** Those that share a label, as a maze's arms may, also show their ids. */
function choicesOf(items: { id: string; label: string }[]) {
  const names = new Map(items.map((item) => [item.id, nameOf(item)]));
  const all = [...names.values()];
  return [...names].map(([value, name]) => ({
    value,
    label: all.indexOf(name) === all.lastIndexOf(name) ? name : `${name} (${value})`,
  }));
}

/** Each field shows if this type of read-out has it. */
export function ReadoutFields({ readout, index }: { readout: Readout; index: number }) {
  const editor = useEditor();
  const document = useDraft((draft) => draft.document);
  const refusal = useRefusal(["readouts"]);
  const at = (key: string) => ["readouts", index, key];
  const [regions, terms] = [choicesOf(listOf(document, "region")), choicesOf(termsIn(document))];
  const { id } = readout;

  function remove() {
    const rest = readoutsWithout(document, "read-out", new Set([id]));
    commitRemoval(editor, `Remove ${nameOf(readout)}`, rest, [{ kind: "read-out", id }]);
  }

  return (
    <>
      <Pairs>
        <TextField path={at("label")} label="Label" placeholder={id} />
        <IdField
          path={at("id")}
          noun="read-out"
          namesakes={document.readouts ?? []}
          rename={(to) =>
            commit(editor, "Rename", { document: readoutsRenamed(document, "read-out", id, to) })
          }
        />
      </Pairs>
      {"regions" in readout && (
        <ChoicesField
          path={at("regions")}
          label="Regions"
          choices={regions}
          none="The whole floor"
        />
      )}
      {"against" in readout && (
        <ChoicesField path={at("against")} label="Before" choices={regions} />
      )}
      {"count" in readout && (
        <Pairs>
          <ChoiceField path={at("count")} label="Counts" />
          <NumberField
            path={at("first")}
            label="Among the first"
            unit="entries"
            placeholder="All"
          />
        </Pairs>
      )}
      {"within_cm" in readout && (
        <Pairs>
          <NumberField path={at("within_cm")} label="Within" unit="cm" />
          {"for_s" in readout && <NumberField path={at("for_s")} label="For at least" unit="s" />}
        </Pairs>
      )}
      {"until" in readout && (
        <ChoicesField
          path={at("until")}
          label="Until it enters"
          choices={regions}
          none="To the end"
        />
      )}
      {"count_start" in readout && (
        <SwitchField path={at("count_start")} label="Starting inside is an entry" />
      )}
      {readout.type === "ratio" && (
        <>
          <ChoicesField path={at("of")} label="The sum of" choices={terms} />
          <ChoicesField path={at("over")} label="Divided by the sum of" choices={terms} />
        </>
      )}
      <Definition id={id} />
      <Group justify="flex-end">
        <GuardedButton
          size="xs"
          variant="subtle"
          color="red"
          leftSection={<Trash2 />}
          whyNot={refusal}
          onClick={remove}
        >
          Remove this read-out
        </GuardedButton>
      </Group>
    </>
  );
}

function Definition({ id }: { id: string }) {
  const { definitions, isCurrent } = useInspection();
  const definition = new Map(Object.entries(definitions ?? {})).get(id);
  return (
    <Paper p="xs" role="note" aria-label="Definition" aria-busy={!isCurrent}>
      <Text size="xs" fw={600}>
        Definition
      </Text>
      <Text size="xs" c={isCurrent ? undefined : "dimmed"} style={{ overflowWrap: "anywhere" }}>
        {definition ?? (isCurrent ? "It has none until its problems are mended." : "…")}
      </Text>
    </Paper>
  );
}
