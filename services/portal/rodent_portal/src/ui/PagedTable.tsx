import { Button, Paper, Stack, Table, VisuallyHidden } from "@mantine/core";
import type { InfiniteData } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Failure, Loaded } from "./states";

/** The options with which `api.useInfiniteQuery` walks any of the API's lists. */
export const paging = {
  pageParamName: "cursor",
  initialPageParam: null,
  getNextPageParam: (page: { next_cursor: string | null }) => page.next_cursor,
};

export interface PagedQuery<Item> {
  data: InfiniteData<{ items: Item[] }> | undefined;
  error: unknown;
  refetch: () => unknown;
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

interface PagedProps<Item> {
  query: PagedQuery<Item>;
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
}

export function Paged<Item>({ query, empty, children }: PagedProps<Item>) {
  return (
    <Loaded query={query}>
      {({ pages }) => {
        const items = pages.flatMap((page) => page.items);
        if (items.length === 0) return empty;
        return (
          <Stack gap="sm">
            {children(items)}
            <Failure error={query.error} retry={query.refetch} />
            {query.hasNextPage && (
              <Button
                variant="default"
                mx="auto"
                loading={query.isFetchingNextPage}
                onClick={() => query.fetchNextPage()}
              >
                Show more
              </Button>
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}

export interface Column<Item> {
  title: string;
  cell: (item: Item) => ReactNode;
  /** A column of buttons: at the right, with its title for screen readers only. */
  actions?: boolean;
}

type PagedTableProps<Item> = Omit<PagedProps<Item>, "children"> & {
  label: string;
  columns: Column<Item>[];
};

export function PagedTable<Item extends { id: string | number }>({
  label,
  columns,
  ...paged
}: PagedTableProps<Item>) {
  return (
    <Paged {...paged}>
      {(items) => (
        <Paper style={{ overflowX: "auto" }}>
          <Table aria-label={label} highlightOnHover horizontalSpacing="md" verticalSpacing="xs">
            <Table.Thead>
              <Table.Tr>
                {columns.map(({ title, actions }) => (
                  <Table.Th key={title} c="dimmed" fz="xs" fw={600}>
                    {actions ? <VisuallyHidden>{title}</VisuallyHidden> : title}
                  </Table.Th>
                ))}
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {items.map((item) => (
                <Table.Tr key={item.id}>
                  {columns.map(({ title, cell, actions }) => (
                    <Table.Td
                      key={title}
                      ta={actions ? "right" : undefined}
                      style={{ overflowWrap: "anywhere" }}
                    >
                      {cell(item)}
                    </Table.Td>
                  ))}
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Paper>
      )}
    </Paged>
  );
}
