import { Box, Text, Title, UnstyledButton } from "@mantine/core";
import { useStore } from "zustand";
import { formatSeconds } from "@/ui/clock";
import { eventColour, eventInWords, eventsOf } from "@/workspace/events";
import type { Recording } from "../recording";
import { eventsShownAt } from "./moments";
import type { Player } from "./player";
import classes from "./Replay.module.css";

const AROUND = 15;

/** The events around the present one. Choosing one seeks the first step that shows it. */
export function Events({ player, recording }: { player: Player; recording: Recording }) {
  const events = eventsOf(recording);
  const past = useStore(player.feed, ({ moment }) => eventsShownAt(events, moment.step));
  const first = Math.max(Math.min(past - AROUND, events.length - 2 * AROUND), 0);
  const shown = events
    .slice(first, first + 2 * AROUND)
    .map((event, index) => ({ event, number: first + index }));
  return (
    <div>
      <Title order={2} size="h3" mb={4}>
        Events
      </Title>
      {events.length === 0 && (
        <Text size="sm" c="dimmed">
          Nothing was switched in this run.
        </Text>
      )}
      {shown.map(({ event, number }) => (
        <UnstyledButton
          key={number}
          className={classes.event}
          data-past={number < past || undefined}
          onClick={() => player.seek(event.step + 1)}
        >
          <Box component="span" bg={eventColour(recording.document, event)} bdrs={2} />
          <span>{eventInWords(recording.document, event)}</span>
          <span>{formatSeconds(event.time)}</span>
        </UnstyledButton>
      ))}
      {shown.length < events.length && (
        <Text size="xs" c="dimmed">
          {first + 1} to {first + shown.length} of {events.length}
        </Text>
      )}
    </div>
  );
}
