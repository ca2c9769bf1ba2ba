import { replyOf } from "./client";

type Page<Item> = { items: Item[]; next_cursor: string | null };

/** The whole of a list, for a choice among its items. */
export async function allPages<Item>(
  fetchPage: (query: { cursor: string | null }) => Promise<{ data?: Page<Item> }>,
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | null = null;
  do {
    const page: Page<Item> = await replyOf(fetchPage({ cursor }));
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}
