import { Group, Paper, Select, Text } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { Box as Cube, Expand, Map as MapIcon, Shrink } from "lucide-react";
import { lazy, type ReactNode, Suspense, useCallback, useState } from "react";
import { arenaName, viewOf } from "@/document/arenas";
import { FieldLegend } from "@/fields/FieldLegend";
import { STIMULUS_TYPES, type StimulusType } from "@/fields/paint";
import { inWords } from "@/ui/format";
import { IconButton } from "@/ui/guarded";
import { Waiting } from "@/ui/states";
import { type StageProps, useArenaNow } from "./feed";
import { PlanStage } from "./PlanStage";
import classes from "./Workspace.module.css";

const Scene = lazy(async () => ({ default: (await import("@/scene/Scene")).Scene }));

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
  useHotkeys([
    ["F", () => setFocused(!isFocused)],
    ["Escape", () => setFocused(false), { preventDefault: false }],
  ]);
  const types = STIMULUS_TYPES.filter((type) =>
    stage.document.stimuli.some((source) => source.type === type),
  );

  return (
    <div className={classes.workspace} data-focus={isFocused || undefined}>
      <div className={classes.stage}>
        {view === "scene" ? (
          <Suspense fallback={<Waiting />}>
            <Scene {...stage} bare={isFocused} onUnavailable={onUnavailable} />
          </Suspense>
        ) : (
          <PlanStage {...stage} />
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
