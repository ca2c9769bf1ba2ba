import { Badge, Group, Progress, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Document } from "@/api/types";
import { find, nameOf } from "@/document/things";
import { SOURCE_ICONS } from "@/plan/markers";
import { type Feed, useMoment } from "./feed";

/** Where the rat is, and what it senses. */
export function Readings({ document, feed }: { document: Document; feed: Feed }) {
  const { region, dominant_source, sources, isLost } = useMoment(feed);
  const none = isLost ? "Not tracked" : "None";
  const place = find(document, "region", region);
  const dominant = document.stimuli.find((source) => source.id === dominant_source);
  return (
    <Stack gap="sm">
      <SimpleGrid component="dl" cols={2} spacing="xs" m={0}>
        <Reading label="Region">{place && !isLost ? nameOf(place) : none}</Reading>
        <Reading label="Dominant source">{dominant && !isLost ? nameOf(dominant) : none}</Reading>
      </SimpleGrid>
      {document.stimuli.map((source) => {
        const [Icon, now] = [SOURCE_ICONS[source.type], sources[source.id]];
        return (
          <div key={source.id}>
            <Group gap={6} wrap="nowrap" mb={3} h={20}>
              <Icon color={`var(--${source.type})`} />
              <Text size="sm" truncate flex={1}>
                {nameOf(source)}
              </Text>
              {!now?.active && (
                <Badge color="gray" size="sm">
                  Off
                </Badge>
              )}
              <Text size="sm" style={{ fontVariantNumeric: "tabular-nums" }}>
                {isLost ? "–" : (now?.exposure ?? 0).toFixed(2)}
              </Text>
            </Group>
            <Progress
              size="xs"
              aria-label={`Exposure to ${nameOf(source)}`}
              value={isLost ? 0 : 100 * (now?.exposure ?? 0)}
              color={`var(--${source.type})`}
              transitionDuration={0}
            />
          </div>
        );
      })}
    </Stack>
  );
}

function Reading({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div>
      <Text component="dt" size="xs" c="dimmed">
        {label}
      </Text>
      <Text component="dd" size="sm" fw={600} truncate>
        {children}
      </Text>
    </div>
  );
}
