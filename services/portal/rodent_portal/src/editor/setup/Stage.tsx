import { Paper, Text } from "@mantine/core";
import { type PointerEvent, useState } from "react";
import { isFirst } from "@/document/sheets";
import { FieldLayer } from "@/fields/FieldLayer";
import { FieldLegend } from "@/fields/FieldLegend";
import type { StimulusType } from "@/fields/paint";
import { Arena, thingDrawnBy } from "@/plan/layers";
import { Viewport } from "@/plan/Viewport";
import { inWords } from "@/ui/format";
import { PlanMarks } from "../checks/PlanMarks";
import { usePanel } from "../checks/panel";
import { useArenaId, useEditor, useSheet } from "../context";
import { Timeline } from "../schedule/Timeline";
import { Handles } from "./Handles";
import classes from "./Setup.module.css";
import { type Shown, useFieldMap } from "./useFieldMap";

/** At the very start no odour has spread, so there would be nothing of it to see. */
const FIRST_SHOWN_SECONDS = 30;

/** The plan with its field, over the schedule. A region is picked only while regions are edited. */
export function Stage({ shown, picksRegions }: { shown?: Shown; picksRegions: boolean }) {
  const { select } = useEditor().draft.getState();
  const [sheet, arena] = [useSheet(), useArenaId()];
  const { dt, steps } = sheet.simulation;
  const [seconds, setSeconds] = useState(FIRST_SHOWN_SECONDS);
  const now = Math.min(Math.round(seconds / dt), steps);
  const { map, note } = useFieldMap(shown, now, arena);
  const showsJson = usePanel((panel) => panel.showsJson);
  const type = map?.stimulus as StimulusType;

  function pick({ target }: PointerEvent) {
    const thing = thingDrawnBy(target);
    if (thing?.kind === "door" || (thing?.kind === "region" && picksRegions)) select([thing]);
  }

  return (
    <div className={classes.stage}>
      <Viewport key={arena} label="Plan" floor={sheet.arena}>
        <g onPointerDown={pick}>
          <Arena document={sheet} rat={isFirst(sheet) ? sheet.rat : null}>
            {map && <FieldLayer map={map} type={type} arena={sheet.arena} />}
          </Arena>
        </g>
        <Handles />
        <PlanMarks />
      </Viewport>
      {(map || note) && (
        <Paper className={classes.legend} px="xs" py={3}>
          {map && (
            <>
              <div>
                <Text size="xs" fw={600}>
                  {inWords(type)} exposure
                </Text>
                <Text fz={10} lh={1.2} c="dimmed">
                  An engineered model
                </Text>
              </div>
              <FieldLegend type={type} />
            </>
          )}
          <Text size="xs" c="dimmed" role="status">
            {note}
          </Text>
        </Paper>
      )}
      {!showsJson && <Timeline now={now} onSeek={(step) => setSeconds(step * dt)} />}
    </div>
  );
}
