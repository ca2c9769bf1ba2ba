import { Alert, List, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleAlert } from "lucide-react";
import { http, replyOf } from "@/api/client";
import { parseJson } from "@/api/json";
import { Warnings } from "@/batches/Warnings";
import { useDraft } from "@/editor/context";
import { EXPERIMENT } from "@/editor/saving/versions";
import { counted } from "@/ui/format";
import { Failure, Loaded } from "@/ui/states";

const PAUSE_MS = 400;

/** What the server finds in a design, whenever the typing pauses. */
export function useCheck(design: object | undefined) {
  const { id, version } = useDraft((draft) => draft.saved);
  const text = JSON.stringify(design);
  const [settled] = useDebouncedValue(text, PAUSE_MS);
  const query = useQuery({
    queryKey: ["study check", id, version, settled],
    enabled: settled !== undefined,
    placeholderData: keepPreviousData,
    gcTime: 0,
    queryFn: ({ signal }) =>
      replyOf(
        http.POST(`${EXPERIMENT}/studies/check`, {
          params: { path: { experiment_id: id } },
          body: { version, design: parseJson(settled) },
          signal,
        }),
      ),
  });
  const isCurrent = settled === text && !query.isPlaceholderData;
  return { query, hasErrors: isCurrent && query.data?.ok === false };
}

export function Check({
  query,
  fault,
}: {
  query: ReturnType<typeof useCheck>["query"];
  fault: unknown;
}) {
  if (fault) return <Failure error={fault} />;
  return (
    <Loaded query={query}>
      {({ diagnostics, size }) => {
        const errors = diagnostics.filter(({ severity }) => severity === "error");
        return (
          <>
            {errors.length > 0 && (
              <Alert
                color="red"
                icon={<CircleAlert />}
                title={`The design has ${counted(errors.length, "error")}`}
              >
                <List size="sm" style={{ overflowWrap: "anywhere" }}>
                  {[...new Set(errors.map(({ message }) => message))].map((message) => (
                    <List.Item key={message}>{message}</List.Item>
                  ))}
                </List>
              </Alert>
            )}
            <Warnings
              of="The design"
              warnings={diagnostics.filter((one) => !errors.includes(one))}
            />
            {size && (
              <Text size="sm" role="status">
                It compares {counted(size.readouts.length, "read-out")}, and simulates{" "}
                {counted(size.animals, "animal")} for {counted(size.steps, "step")} in all.
              </Text>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
