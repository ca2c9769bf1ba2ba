import { Image, SimpleGrid, Text } from "@mantine/core";
import { useCallback, useMemo } from "react";
import type { Api, Document } from "@/api/types";
import { FloorMap } from "@/runs/results/FloorMap";
import { Legend } from "@/runs/results/Maps";
import { HEAT_RAMPS, paintHeat } from "@/runs/results/paint";
import { formatNumber } from "@/ui/format";
import { useTheme } from "@/ui/palette";
import { Section } from "@/ui/Section";
import { fileAddress } from "../files";
import { starred } from "../words";

/** A few squares where an animal rested must not wash the others out. */
const TOP_OF_SCALE = 0.995;

export function HeatMaps({
  id,
  record: { groups, plan },
}: {
  id: string;
  record: Api["StudyRecord"];
}) {
  const ramp = HEAT_RAMPS[useTheme()];
  const most = useMemo(() => {
    const visited = Float64Array.from(
      groups.flatMap(({ occupancy }) => occupancy.flat().filter(Boolean)),
    ).sort();
    return visited[Math.floor(TOP_OF_SCALE * visited.length)] ?? 1;
  }, [groups]);
  const sides = [...new Set(groups.map(({ square_cm }) => `${formatNumber(square_cm)} cm`))];
  // Only the server knows how it laid linked arenas out on one floor.
  const isLinked = plan.groups.some(({ document }) => document.arenas);
  return (
    <Section
      title="Heat maps"
      description={`The mean time that each cohort spent in each cell, about ${sides.join(" and ")} across. All share one square-root scale.`}
    >
      {isLinked ? (
        <Image src={fileAddress(id, "heatmaps.png")} alt="A heat map of each group" radius="md" />
      ) : (
        <>
          <SimpleGrid cols={{ base: 2, sm: groups.length === 2 || groups.length === 4 ? 2 : 3 }}>
            {groups.map((group, index) => (
              <Heat
                key={group.name}
                group={group}
                document={plan.groups[index]?.document as Document}
                most={most}
                ramp={ramp}
              />
            ))}
          </SimpleGrid>
          <Legend
            title="Time in a cell, up to this or more"
            ramp={ramp}
            middle={most / 4}
            most={most}
          />
        </>
      )}
    </Section>
  );
}

interface HeatProps {
  group: Api["GroupResult"];
  document: Document;
  most: number;
  ramp: string[];
}

function Heat({ group, document, most, ramp }: HeatProps) {
  const paint = useCallback(() => paintHeat(group.occupancy, most, ramp), [group, most, ramp]);
  return (
    <div>
      <Text size="sm" fw={500} ta="center" truncate>
        {starred(group)}
      </Text>
      <FloorMap label={`Heat map of ${group.name}`} document={document} paint={paint} cells />
    </div>
  );
}
