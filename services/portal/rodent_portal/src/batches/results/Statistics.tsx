import { Box, Table } from "@mantine/core";
import type { Api } from "@/api/types";
import { formatMeasure } from "@/measures/names";
import { formatNumber } from "@/ui/format";

type Spread = Api["Spread"];

export const variantName = ({ variant }: Spread): string => variant ?? "All runs";

const STATISTICS: Record<string, (spread: Spread) => number | null | undefined> = {
  Mean: ({ mean }) => mean,
  SD: ({ sd }) => sd,
  Minimum: ({ quantiles }) => quantiles?.minimum,
  "25%": ({ quantiles }) => quantiles?.lower_quartile,
  Median: ({ quantiles }) => quantiles?.median,
  "75%": ({ quantiles }) => quantiles?.upper_quartile,
  Maximum: ({ quantiles }) => quantiles?.maximum,
};

export function Statistics({ spreads, measure }: { spreads: Spread[]; measure: string }) {
  return (
    <Box style={{ overflowX: "auto" }} tabIndex={0}>
      <Table aria-label="Statistics" ta="right" highlightOnHover>
        <Table.Thead>
          <Table.Tr c="dimmed" fz="xs">
            <Table.Th>Variant</Table.Th>
            {["n", "Never", ...Object.keys(STATISTICS)].map((title) => (
              <Table.Th key={title} ta="right">
                {title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {spreads.map((spread) => (
            <Table.Tr key={spread.variant}>
              <Table.Th scope="row" fw={500} maw={220} style={{ overflowWrap: "break-word" }}>
                {variantName(spread)}
              </Table.Th>
              <Table.Td>{formatNumber(spread.n)}</Table.Td>
              <Table.Td>{spread.measured ? formatNumber(spread.never) : "–"}</Table.Td>
              {Object.entries(STATISTICS).map(([title, pick]) => (
                <Table.Td key={title}>{formatMeasure(measure, pick(spread) ?? undefined)}</Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Box>
  );
}
