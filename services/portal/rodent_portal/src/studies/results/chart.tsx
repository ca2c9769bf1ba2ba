import { Group, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import type { Api } from "@/api/types";
import { DASHES, usePalette } from "@/ui/palette";
import { starred } from "../words";
import classes from "./Charts.module.css";

export interface ReadoutProps {
  record: Api["StudyRecord"];
  readout: Api["ReadoutResult"];
}

export interface Look {
  name: string;
  colour?: string;
  dash?: string;
}

/** How each group is drawn. The control is grey. */
export function useLooks({ groups }: Api["StudyRecord"]): Look[] {
  const palette = usePalette();
  const colours = palette.length - 1;
  return groups.map((group, index) => ({
    name: starred(group),
    colour: index === 0 ? palette.at(-1) : palette[(index - 1) % colours],
    dash: DASHES[Math.floor((index - 1) / colours)]?.join(" "),
  }));
}

interface ChartProps {
  title: string;
  /** What each mark means. A mark is drawn around (12, 6). */
  keys: [meaning: string, mark: ReactNode][];
  children: ReactNode;
}

export function Chart({ title, keys, children }: ChartProps) {
  return (
    <Stack component="figure" aria-label={title} className={classes.chart} gap={6}>
      <Title order={3}>{title}</Title>
      {children}
      <Group gap="md" justify="center" style={{ rowGap: 2 }}>
        {keys.map(([meaning, mark]) => (
          <Group key={meaning} gap={4} wrap="nowrap">
            <svg width={24} height={12} aria-hidden>
              {mark}
            </svg>
            <Text size="xs" style={{ overflowWrap: "anywhere" }}>
              {meaning}
            </Text>
          </Group>
        ))}
      </Group>
    </Stack>
  );
}
