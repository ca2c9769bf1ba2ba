import { Button, CopyButton, List, Select, SimpleGrid, Text } from "@mantine/core";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { useChoices } from "@/batches/results/choices";
import { labelWithUnit } from "@/measures/names";
import { Note } from "@/runs/results/parts";
import { Section } from "@/ui/Section";
import { Loaded } from "@/ui/states";
import { Animals, Differences } from "./ByGroup";
import { HeatMaps } from "./HeatMaps";
import { PowerCurves } from "./PowerCurves";
import { Effects, Samples } from "./tables";

export function Results({ id }: { id: string }) {
  const result = api.useQuery(
    "get",
    "/api/v1/studies/{study_id}/result",
    { params: { path: { study_id: id } } },
    { staleTime: Infinity },
  );
  return (
    <Loaded query={result}>
      {(record) => (
        <>
          <Section title="What this assumes">
            <List size="sm" style={{ overflowWrap: "anywhere" }}>
              {record.assumptions.map((assumption) => (
                <List.Item key={assumption}>{assumption}</List.Item>
              ))}
            </List>
          </Section>
          <Effects record={record} />
          <Readout record={record} />
          <HeatMaps id={id} record={record} />
          <Section
            title="Methods"
            actions={
              <CopyButton value={record.methods}>
                {({ copied, copy }) => (
                  <Button variant="default" size="xs" onClick={copy}>
                    {copied ? "Copied" : "Copy"}
                  </Button>
                )}
              </CopyButton>
            }
          >
            <Text size="sm" style={{ overflowWrap: "anywhere" }}>
              {record.methods}
            </Text>
          </Section>
        </>
      )}
    </Loaded>
  );
}

function Readout({ record }: { record: Api["StudyRecord"] }) {
  const [search, choose] = useChoices();
  const { readouts } = record;
  const readout = readouts.find(({ id }) => id === search.get("readout")) ?? readouts[0];
  if (!readout) return null;
  const shown = { record, readout };
  return (
    <Section
      title="One read-out in full"
      description={readout.definition}
      actions={
        <Select
          label="Read-out"
          w={300}
          data={readouts.map((one) => ({ value: one.id, label: labelWithUnit(one) }))}
          value={readout.id}
          onChange={(readout) => choose({ readout })}
        />
      }
    >
      <PowerCurves {...shown} />
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl">
        <Animals {...shown} />
        <Differences {...shown} />
      </SimpleGrid>
      <Samples {...shown} />
      <Note>
        The cohort is what one study of the planned size might show. The pool is all the simulated
        animals. Plan by the power, and not by the cohort’s luck.
      </Note>
    </Section>
  );
}
