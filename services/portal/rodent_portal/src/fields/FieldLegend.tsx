import { Box, Group, Text } from "@mantine/core";
import { opacityOf, type StimulusType } from "./paint";

const MARKS = [0, 0.25, 1];

/** The marks are evenly spaced in opacity. */
export function FieldLegend({ type }: { type: StimulusType }) {
  const full = `color-mix(in srgb, var(--${type}) ${100 * opacityOf(1)}%, transparent)`;
  return (
    <Box w={120} role="img" aria-label={`Exposure to ${type}, from 0 (clear) to 1 (strongest)`}>
      <Box h={8} bdrs={2} bg={`linear-gradient(to right, transparent, ${full})`} />
      <Group justify="space-between">
        {MARKS.map((mark) => (
          <Text key={mark} fz={10} lh={1.4} c="dimmed">
            {mark}
          </Text>
        ))}
      </Group>
    </Box>
  );
}
