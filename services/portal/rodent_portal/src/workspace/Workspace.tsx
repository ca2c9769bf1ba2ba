import { Group, Paper, Select, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { queryOptions, useQuery } from "@tanstack/react-query";
import { Box as Cube, Expand, Map as MapIcon, Shrink } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { useStore } from "zustand";
import { queryClient } from "@/api/client";
import { arenaName, viewOf } from "@/document/arenas";
import { FieldLegend } from "@/fields/FieldLegend";
import { STIMULUS_TYPES, type StimulusType } from "@/fields/paint";
import { isForTheScene } from "@/scene/keys";
import { inWords } from "@/ui/format";
import { IconButton } from "@/ui/guarded";
import { Waiting } from "@/ui/states";
import { type StageProps, useArenaNow } from "./feed";
import { PlanStage } from "./PlanStage";
import classes from "./Workspace.module.css";

// Fetched while the run is. It is no `lazy` component, as React holds those back for 300 ms.
const sceneCode = queryOptions({
  queryKey: ["scene"],
  queryFn: () => import("@/scene/Scene"),
  staleTime: Infinity,
  gcTime: Infinity,
  throwOnError: true,
});
queryClient.prefetchQuery(sceneCode);

interface WorkspaceProps extends StageProps {
  /** The field that the user asks for, which the page answers with `overlay`. */
  field?: StimulusType;
  onField: (type?: StimulusType) => void;
  /** Why the field is not shown, if it is not. */
  fieldNote?: string;
  controls?: ReactNode;
  panel?: ReactNode;
  /** All that focus mode leaves: the run's and the doors' buttons. */
  essentials: ReactNode;
}

/** Where a run is watched, live or recorded. It fills its parent. */
export function Workspace({
  field,
  onField,
  fieldNote,
  controls,
  panel,
  essentials,
  ...stage
}: WorkspaceProps) {
  const [view, setView] = useState<"scene" | "plan" | "no WebGL">("scene");
  const [isFocused, setFocused] = useState(false);
  const onUnavailable = useCallback(() => setView("no WebGL"), []);
  const Scene = useQuery(sceneCode).data?.Scene;
  useWindowEvent("keydown", (event) => {
    if (event.repeat || !isForTheScene(event)) return;
    if (event.key.toLowerCase() === "f") setFocused(!isFocused);
    if (event.key === "Escape") setFocused(false);
  });
  const types = STIMULUS_TYPES.filter((type) =>
    stage.document.stimuli.some((source) => source.type === type),
  );

  return (
    <div className={classes.workspace} data-focus={isFocused || undefined}>
      <div className={classes.stage}>
        {view !== "scene" ? (
          <PlanStage {...stage} />
        ) : Scene ? (
          <Scene {...stage} bare={isFocused} onUnavailable={onUnavailable} />
        ) : (
          <Waiting />
        )}
        <Paper className={classes.corner} p={3}>
          <Group gap={2} wrap="nowrap">
            {!isFocused && types.length > 0 && (
              <Select
                aria-label="Overlay"
                size="xs"
                variant="unstyled"
                w={104}
                pl={8}
                comboboxProps={{ width: 130 }}
                data={[
                  { value: "none", label: "No overlay" },
                  ...types.map((type) => ({ value: type, label: inWords(type) })),
                ]}
                value={field ?? "none"}
                onChange={(chosen) => onField(types.find((type) => type === chosen))}
              />
            )}
            {!isFocused && (
              <IconButton
                label={view === "scene" ? "Show the plan" : "Show it in 3D"}
                whyNot={view === "no WebGL" && "This browser has no WebGL."}
                onClick={() => setView(view === "scene" ? "plan" : "scene")}
              >
                {view === "scene" ? <MapIcon /> : <Cube />}
              </IconButton>
            )}
            <IconButton
              label={isFocused ? "Leave focus mode" : "Focus mode"}
              shortcut="F"
              onClick={() => setFocused(!isFocused)}
            >
              {isFocused ? <Shrink /> : <Expand />}
            </IconButton>
          </Group>
        </Paper>
        {stage.document.arenas && <ArenaLabel {...stage} />}
        <LostLabel {...stage} />
        {isFocused ? (
          <Paper className={classes.floating} p={6} shadow="md">
            {essentials}
          </Paper>
        ) : (
          field && (
            <Paper className={classes.status} px="xs" py={4} mb={view === "scene" ? 0 : 32}>
              <Text size="xs" fw={600}>
                {inWords(field)} exposure{" "}
                <Text span inherit fw={400} c="dimmed">
                  (an engineered model)
                </Text>
              </Text>
              {fieldNote ? (
                <Text size="xs" c="dimmed">
                  {fieldNote}
                </Text>
              ) : (
                <FieldLegend type={field} />
              )}
            </Paper>
          )
        )}
      </div>
      {controls && (
        <div className={classes.controls} hidden={isFocused}>
          {controls}
        </div>
      )}
      {panel && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <section className={classes.panel} aria-label="The run now" tabIndex={0} hidden={isFocused}>
          {panel}
        </section>
      )}
    </div>
  );
}

function LostLabel({ feed }: StageProps) {
  if (!useStore(feed, ({ moment }) => moment.isLost)) return null;
  return (
    <Paper className={classes.lost} px="sm" py={4}>
      <Text size="sm" fw={600}>
        The animal was not tracked here
      </Text>
    </Paper>
  );
}

function ArenaLabel({ document, feed }: StageProps) {
  const { arena } = viewOf(document, useArenaNow(feed));
  return (
    <Paper className={classes.arena} px="xs" py={4} role="group" aria-label="The rat's arena">
      <Text size="xs" fw={600} truncate>
        {arenaName(arena)}
      </Text>
    </Paper>
  );
}
