import { Select, Text } from "@mantine/core";
import { api } from "@/api/client";
import type { Api, Document } from "@/api/types";
import { ASSUMED_EFFECT, describeMeasure, labelWithUnit, readoutColumn } from "@/measures/names";
import { BatchDefinitions } from "@/readouts/BatchDefinitions";
import { messageOf } from "@/ui/notify";
import { Section } from "@/ui/Section";
import { Loaded } from "@/ui/states";
import { Assumptions } from "./Assumptions";
import { useChoices } from "./choices";
import { Histograms } from "./Histograms";
import { RunList } from "./RunList";
import { Statistics } from "./Statistics";

const FIRST_MEASURE = "distance_cm";

export function Results({ batch, document }: { batch: Api["Batch"]; document: Document }) {
  const [search, choose] = useChoices();
  const measure = search.get("measure") ?? FIRST_MEASURE;
  const path = { batch_id: batch.id };
  const forGood = { staleTime: Infinity };
  const measures = api.useQuery(
    "get",
    "/api/v1/batches/{batch_id}/measures",
    { params: { path } },
    forGood,
  );
  const distribution = api.useQuery(
    "get",
    "/api/v1/batches/{batch_id}/distribution",
    { params: { path, query: { measure } } },
    forGood,
  );

  const readouts = api.useQuery(
    "get",
    "/api/v1/batches/{batch_id}/readouts",
    { params: { path } },
    forGood,
  );

  function titleOf(name: string): string {
    const described = describeMeasure(document, name, readouts.data);
    const label = labelWithUnit(described);
    return described.kind === "total" ? label : `${described.group} › ${label}`;
  }

  const readout = readoutColumn(measure);
  const whole = readout?.whole ?? measure;
  const meanings = readouts.data?.filter(({ id }) => id === readout?.id) ?? [];
  const names = measures.data ?? [whole];
  const bins = names.flatMap((value) => {
    const { whole: of, from } = readoutColumn(value) ?? {};
    return from && of === whole ? { value, label: `From ${from} s` } : [];
  });
  const title = titleOf(measure) + (readout?.from ? `, from ${readout.from} s` : "");
  const error = measures.error ?? readouts.error;
  const lacking = distribution.data?.variants.filter(({ measured }) => !measured) ?? [];
  return (
    <>
      {names.includes(ASSUMED_EFFECT) && <Assumptions batch={batch} document={document} />}
      <Section
        title="Distribution"
        description="Seeds are not animals. The spread is the simulation’s own randomness, and enough seeds make any difference look certain, so no p-values are given."
        actions={
          <>
            <Select
              label="Measure"
              w={340}
              searchable
              maxDropdownHeight={360}
              nothingFoundMessage="There is no such measure."
              data={names
                .filter((name) => name !== ASSUMED_EFFECT && !readoutColumn(name)?.from)
                .map((value) => ({ value, label: titleOf(value) }))}
              error={error && messageOf(error)}
              value={whole}
              onFocus={(event) => event.target.select()}
              onChange={(measure) => choose({ measure })}
            />
            {bins.length > 0 && (
              <Select
                label="Time bin"
                w={140}
                data={[{ value: whole, label: "Whole run" }, ...bins]}
                value={measure}
                onChange={(measure) => choose({ measure })}
              />
            )}
          </>
        }
      >
        {meanings.length > 0 && <BatchDefinitions meanings={meanings} />}
        <Loaded query={distribution}>
          {({ edges, variants }) => (
            <>
              <Histograms edges={edges} spreads={variants} measure={measure} title={title} />
              <Statistics spreads={variants} measure={measure} />
              {variants.some(({ never }) => never > 0) && (
                <Text size="sm" c="dimmed">
                  Runs in which it never happened, or has no value, are counted under “Never”. The
                  chart, n and the statistics are of the other runs alone, so compare both.
                </Text>
              )}
            </>
          )}
        </Loaded>
      </Section>
      <RunList
        batch={batch}
        measure={measure}
        title={title}
        lacking={lacking.map(({ variant }) => variant)}
      />
    </>
  );
}
