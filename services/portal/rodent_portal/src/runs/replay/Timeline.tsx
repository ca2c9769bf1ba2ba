import { Tooltip, UnstyledButton } from "@mantine/core";
import { memo } from "react";
import { useStore } from "zustand";
import { formatSeconds } from "@/ui/clock";
import { eventColour, eventInWords, eventsOf, type RunEvent } from "@/workspace/events";
import type { Recording } from "../recording";
import { gapsOf } from "../times";
import type { Player } from "./player";
import classes from "./Replay.module.css";

const MOST_MARKS = 100;

interface TimelineProps {
  player: Player;
  recording: Recording;
}

export function Timeline({ player, recording }: TimelineProps) {
  const step = useStore(player.feed, ({ moment }) => moment.step);
  return (
    <div className={classes.timeline}>
      <Marks player={player} recording={recording} />
      <input
        type="range"
        className={classes.range}
        aria-label="Timeline"
        aria-valuetext={formatSeconds(recording.rows.time[step] as number)}
        max={player.steps}
        value={step}
        onChange={(event) => player.seek(event.target.valueAsNumber)}
      />
    </div>
  );
}

/** Events too close to tell apart share a mark. The keyboard reaches them in the list. */
const Marks = memo(function Marks({ player, recording }: TimelineProps) {
  const steps = player.steps || 1;
  const gaps = gapsOf(recording.rows);
  const groups = Map.groupBy(eventsOf(recording), (event) =>
    Math.floor((MOST_MARKS * event.step) / steps),
  );
  return (
    <div className={classes.marks}>
      {gaps.length > 0 && (
        <svg className={classes.gaps} viewBox={`0 0 ${steps} 1`} preserveAspectRatio="none">
          <title>Where the animal was not tracked</title>
          <path d={gaps.map(([from, to]) => `M${from} 0H${to}V1H${from}Z`).join("")} />
        </svg>
      )}
      {[...groups].map(([place, events]) => {
        const first = events[0] as RunEvent;
        const more = events.length > 1 ? `, and ${events.length - 1} more` : "";
        const label = `${formatSeconds(first.time)}: ${eventInWords(recording.document, first)}${more}`;
        return (
          <Tooltip key={place} label={label}>
            <UnstyledButton
              className={classes.mark}
              tabIndex={-1}
              aria-label={label}
              left={`${(100 * first.step) / steps}%`}
              c={eventColour(recording.document, first)}
              onClick={() => player.seek(first.step + 1)}
            />
          </Tooltip>
        );
      })}
    </div>
  );
});
