import { Table, Text } from "@mantine/core";
import type { Api, Document } from "@/api/types";
import { valueAt } from "@/document/paths";
import { placeInWords, Value } from "@/editor/history/Differences";
import { counted } from "@/ui/format";
import { Section } from "@/ui/Section";

/** What the batch was asked to run. */
export function Design({ batch, document }: { batch: Api["Batch"]; document: Document }) {
  const variants = Object.entries(batch.variants);
  const facts = [
    counted(batch.runs_total / Math.max(variants.length, 1), "seed"),
    counted(batch.steps, "step"),
    batch.start === "random" ? "Random starts" : "The experiment’s start",
    controllerOf(batch, document),
    batch.engine_version !== null && `Engine ${batch.engine_version}`,
  ];
  return (
    <Section title="What was run" description={facts.filter(Boolean).join(" · ")}>
      {variants.length > 0 && (
        <Table aria-label="Variants" layout="fixed">
          <Table.Thead>
            <Table.Tr c="dimmed" fz="xs">
              <Table.Th w="25%">Variant</Table.Th>
              <Table.Th>Differences from version {batch.version}</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {variants.map(([name, overrides]) => (
              <Table.Tr key={name}>
                <Table.Th scope="row" fw={500}>
                  <Value of={name} />
                </Table.Th>
                <Table.Td>
                  <OverrideList of={overrides} />
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      )}
      {Object.entries(batch.changes).map(([step, changes]) => (
        <Text key={step} size="sm">
          Changed at step {step}: <Value of={changes} />
        </Text>
      ))}
    </Section>
  );
}

export function OverrideList({ of }: { of: Record<string, unknown> }) {
  if (Object.keys(of).length === 0) return <Value of={null} />;
  return Object.entries(of).map(([place, value]) => (
    <div key={place}>
      {placeInWords(place)}: <Value of={value} />
    </div>
  ));
}

function controllerOf({ changes }: Api["Batch"], document: Document): string {
  const chosen = [changes[0]].flat().map((change) => valueAt(change, ["controller", "model"]));
  const model = [document.controller.model, ...chosen].findLast((one) => one !== undefined) as
    | Api["ModelReference"]
    | null;
  return model ? `The model ${model.name}, version ${model.version}` : "The baseline rat";
}
