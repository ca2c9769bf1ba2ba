import { Box, Group } from "@mantine/core";
import { Section } from "@/ui/Section";
import { OwnerTable } from "./OwnerTable";
import classes from "./Results.module.css";
import { colourOf, type Shown } from "./shown";

const MEASURES = ["time_s", "distance_cm", "entries", "first_entry_s"];

export function Dwell({ runs }: { runs: [Shown, ...Shown[]] }) {
  const hasGaps = runs.some(({ recording }) => recording.rows.tracked?.includes(0));
  return (
    <Section
      title="Region dwell"
      description={`A step belongs to the region where it ends, so the regions add up to the totals${hasGaps ? ", less the time in gaps" : ""}.`}
    >
      <OwnerTable
        label="Dwell by region"
        runs={runs}
        kind="region"
        measures={MEASURES}
        leading={{ title: "Share of time", cell: (shown, id) => <Share shown={shown} id={id} /> }}
      />
    </Section>
  );
}

function Share({ shown, id }: { shown: Shown; id: string }) {
  const { [`${id}.time_s`]: time, duration_s: whole } = shown.recording.measures;
  if (time == null || !whole) return "–";
  const percent = (100 * time) / whole;
  return (
    <Group gap="xs" wrap="nowrap" justify="flex-end">
      <div className={classes.bar}>
        <div style={{ width: `${percent}%`, background: colourOf(shown) }} />
      </div>
      <Box w="3.6em">{percent.toFixed(1)}%</Box>
    </Group>
  );
}
