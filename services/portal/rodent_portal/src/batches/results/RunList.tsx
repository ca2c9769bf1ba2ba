import {
  Button,
  Group,
  Pagination,
  Select,
  Table,
  Text,
  UnstyledButton,
  VisuallyHidden,
} from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { formatMeasure } from "@/measures/names";
import { counted } from "@/ui/format";
import { Section } from "@/ui/Section";
import { Loaded } from "@/ui/states";
import { useChoices } from "./choices";
import { OpenBySeed } from "./OpenBySeed";
import { useOpenRun } from "./useOpenRun";

const PAGE = 10;
const ORDERS = {
  given: { next: "descending", icon: <ChevronsUpDown /> },
  descending: { next: "ascending", icon: <ArrowDown /> },
  ascending: { next: null, icon: <ArrowUp /> },
};

interface RunListProps {
  batch: Api["Batch"];
  measure: string;
  title: string;
  /** The variants that have no such measure. */
  lacking: (string | null)[];
}

export function RunList({ batch, measure, title, lacking }: RunListProps) {
  const [search, choose] = useChoices();
  const sort = (["ascending", "descending"] as const).find((one) => one === search.get("order"));
  const order = sort ?? "given";
  const variant = search.get("variant");
  const page = Math.max(1, Math.floor(Number(search.get("page"))) || 1);
  const query = { measure, order, variant, offset: (page - 1) * PAGE, limit: PAGE } as const;
  const ranking = api.useQuery(
    "get",
    "/api/v1/batches/{batch_id}/ranking",
    { params: { path: { batch_id: batch.id }, query } },
    { staleTime: Infinity, placeholderData: keepPreviousData },
  );
  const open = useOpenRun(batch.id);
  const names = Object.keys(batch.variants);
  return (
    <Section
      title="Runs"
      description="Opening one simulates it again, with every step recorded."
      actions={<OpenBySeed batch={batch} />}
    >
      <Loaded query={ranking}>
        {({ runs }) => (
          <Table
            aria-label="Runs"
            aria-busy={ranking.isPlaceholderData}
            layout="fixed"
            verticalSpacing={4}
            highlightOnHover
          >
            <Table.Thead>
              <Table.Tr c="dimmed" fz="xs">
                {names.length > 0 && <Table.Th>Variant</Table.Th>}
                <Table.Th>Seed</Table.Th>
                <Table.Th ta="right" w="40%" aria-sort={sort}>
                  <UnstyledButton
                    fz="xs"
                    fw={700}
                    onClick={() => choose({ order: ORDERS[order].next })}
                  >
                    <Group component="span" gap={4} wrap="nowrap">
                      {title}
                      {ORDERS[order].icon}
                    </Group>
                  </UnstyledButton>
                </Table.Th>
                <Table.Th w={110}>
                  <VisuallyHidden>Actions</VisuallyHidden>
                </Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody style={{ overflowWrap: "anywhere" }}>
              {runs.map((run, row) => (
                <Table.Tr key={[query.offset + row, run.seed].join()}>
                  {names.length > 0 && <Table.Td>{run.variant}</Table.Td>}
                  <Table.Td>{String(run.seed)}</Table.Td>
                  <Table.Td ta="right">
                    {ranking.isPlaceholderData
                      ? "…"
                      : formatMeasure(
                          measure,
                          lacking.includes(run.variant) ? undefined : run.value,
                        )}
                  </Table.Td>
                  <Table.Td ta="right">
                    <Button
                      size="compact-xs"
                      variant="subtle"
                      aria-label={`Open ${run.variant ? `${run.variant}, ` : ""}seed ${run.seed}`}
                      loading={open.isPending && open.variables === run}
                      onClick={() => open.mutate(run)}
                    >
                      Open
                    </Button>
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Loaded>
      <Group>
        {names.length > 1 && (
          <Select
            size="xs"
            w={160}
            aria-label="Variant to list"
            data={[{ value: "", label: "All variants" }, ...names]}
            value={variant ?? ""}
            onChange={(variant) => choose({ variant })}
          />
        )}
        <Text size="xs" c="dimmed" mr="auto">
          {ranking.data && counted(ranking.data.total, "run")}
        </Text>
        <Pagination
          size="sm"
          hideWithOnePage
          total={Math.ceil((ranking.data?.total ?? 0) / PAGE)}
          value={page}
          onChange={(page) => choose({ page: String(page) })}
          getControlProps={(control) => ({ "aria-label": `The ${control} page` })}
        />
      </Group>
    </Section>
  );
}
