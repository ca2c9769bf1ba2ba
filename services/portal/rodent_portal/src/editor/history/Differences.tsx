import { Table, Text } from "@mantine/core";
import type { Api } from "@/api/types";
import { counted } from "@/ui/format";
import { inBrief } from "./words";

const MOST_ROWS = 500;

export const placeInWords = (path: string): string => path.split(".").join(" › ");

export function Value({ of }: { of: unknown }) {
  const text = of === null || (Array.isArray(of) && of.length === 0) ? "" : inBrief(of);
  return (
    <Text span inherit c={text ? undefined : "dimmed"} style={{ overflowWrap: "anywhere" }}>
      {text.length > 400 ? `${text.slice(0, 400)}…` : text || "none"}
    </Text>
  );
}

export function Differences({ rows }: { rows: Api["Difference"][] }) {
  if (rows.length === 0)
    return (
      <Text c="dimmed" size="sm">
        The two versions are the same.
      </Text>
    );
  return (
    <Table aria-label="Differences" layout="fixed" fz={13}>
      {rows.length > MOST_ROWS && (
        <Table.Caption>And {counted(rows.length - MOST_ROWS, "more difference")}.</Table.Caption>
      )}
      <Table.Thead>
        <Table.Tr>
          {["Value", "Before", "After"].map((title) => (
            <Table.Th key={title} c="dimmed" fz="xs">
              {title}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.slice(0, MOST_ROWS).map(({ path, before, after }) => (
          <Table.Tr key={path}>
            <Table.Th scope="row" fw={500}>
              <Value of={placeInWords(path)} />
            </Table.Th>
            <Table.Td>
              <Value of={before} />
            </Table.Td>
            <Table.Td>
              <Value of={after} />
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
