import { Badge, Box, Container, Grid, NavLink, Paper, Text } from "@mantine/core";
import { useSearchParams } from "react-router";
import { api } from "@/api/client";
import { formatTime } from "@/ui/format";
import { Paged, paging } from "@/ui/PagedTable";
import { useDraft } from "../context";
import { EXPERIMENT } from "../saving/versions";
import { VersionDetails } from "./VersionDetails";

export function HistoryPage() {
  const saved = useDraft((draft) => draft.saved);
  const versions = api.useInfiniteQuery(
    "get",
    `${EXPERIMENT}/versions`,
    { params: { path: { experiment_id: saved.id } } },
    paging,
  );
  const [search, setSearch] = useSearchParams();
  const newest = versions.data?.pages[0]?.items[0]?.number ?? saved.version;
  const shown = Number(search.get("version")) || newest;
  return (
    <Box style={{ overflowY: "auto" }}>
      <Container size="lg" py="lg">
        <Grid>
          <Grid.Col span={4}>
            <Paged query={versions} empty={null}>
              {(items) => (
                <Paper component="nav" aria-label="Versions" style={{ overflow: "hidden" }}>
                  {items.map(({ number, note, author, created_at }) => (
                    <NavLink
                      key={number}
                      component="button"
                      active={number === shown}
                      aria-current={number === shown}
                      onClick={() => setSearch({ version: String(number) }, { replace: true })}
                      rightSection={number === newest && <Badge>Newest</Badge>}
                      label={
                        <>
                          <Text span display="block" size="sm" fw={600}>
                            Version {number}
                          </Text>
                          <Text span display="block" size="sm">
                            {note}
                          </Text>
                          <Text span display="block" size="xs" c="dimmed">
                            {author ?? "A former member"}, {formatTime(created_at)}
                          </Text>
                        </>
                      }
                    />
                  ))}
                </Paper>
              )}
            </Paged>
          </Grid.Col>
          <Grid.Col span={8}>
            <VersionDetails key={shown} number={shown} newest={newest} />
          </Grid.Col>
        </Grid>
      </Container>
    </Box>
  );
}
