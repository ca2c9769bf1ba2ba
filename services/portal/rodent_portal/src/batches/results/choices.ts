import { useSearchParams } from "react-router";

/** What is chosen is kept in the address, so that a link, or going back from a run, finds it again. */
export function useChoices() {
  const [search, setSearch] = useSearchParams();
  function choose(choices: Record<string, string | null>) {
    const all = Object.entries<string | null>({
      ...Object.fromEntries(search),
      page: null,
      ...choices,
    });
    const kept = all.filter((entry): entry is [string, string] => Boolean(entry[1]));
    setSearch(kept, { replace: true, preventScrollReset: true });
  }
  return [search, choose] as const;
}
