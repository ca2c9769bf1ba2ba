import { Box, SimpleGrid, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Api } from "@/api/types";
import { counted, formatNumber } from "@/ui/format";

export type Version = Api["ModelVersion"];
export type Fact = [name: string, value: ReactNode];

export const NOT_GIVEN = "Not given";
const ACTIONS = { continuous: "Continuous: turn and speed", discrete: "Discrete: one of five" };

export const authorOf = ({ author }: { author: string | null }) => author ?? "A deleted account";

export function formatBytes(bytes: number): string {
  if (bytes < 1e3) return counted(bytes, "byte");
  return bytes < 1e6 ? `${formatNumber(bytes / 1e3, 1)} kB` : `${formatNumber(bytes / 1e6, 1)} MB`;
}

/** What it takes to run a version. */
export const runningFacts = (version: Version): Fact[] => [
  ["Inputs", counted(version.observation_names.length, "observation")],
  ["Actions", ACTIONS[version.action_mode]],
  ["Size", formatBytes(version.size_bytes)],
  ["Episode length", version.episode_length ? counted(version.episode_length, "step") : NOT_GIVEN],
  ["Step length", version.dt ? `${version.dt} s` : NOT_GIVEN],
  ["Weights", version.weights_bytes === null ? "None" : formatBytes(version.weights_bytes)],
];

export function Facts({ facts, columns = 3 }: { facts: Fact[]; columns?: number }) {
  return (
    <SimpleGrid component="dl" cols={{ base: 1, xs: columns }} m={0} verticalSpacing="sm">
      {facts.map(([name, value]) => (
        <Box key={name} miw={0}>
          <Text component="dt" size="xs" c="dimmed">
            {name}
          </Text>
          <Text
            component="dd"
            size="sm"
            style={{ overflowWrap: "anywhere", whiteSpace: "pre-wrap" }}
          >
            {value}
          </Text>
        </Box>
      ))}
    </SimpleGrid>
  );
}
