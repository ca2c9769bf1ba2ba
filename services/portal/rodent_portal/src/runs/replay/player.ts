import { createStore } from "zustand";
import { eventsOf } from "@/workspace/events";
import type { Recording } from "../recording";
import { rowAt } from "../times";
import { reader } from "./moments";

/** A hidden tab gets no frames, and should not leap ahead when it is shown again. */
const LONGEST_FRAME_S = 0.5;

export function createPlayer(recording: Recording, firstStep: number) {
  const { document, rows } = recording;
  const steps = rows.x.length - 1;
  const showingAt = reader(document, eventsOf(recording), rows);
  const within = (step: number) => Math.min(Math.max(Math.floor(step) || 0, 0), steps);
  const feed = createStore(() => showingAt(within(firstStep)));
  const clock = createStore(() => ({ isPlaying: false, speed: 1 }));
  const stepNow = () => feed.getState().moment.step;
  const timeOf = (step: number) => rows.time[within(step)] as number;
  const duration = timeOf(steps);
  let [time, frame] = [timeOf(stepNow()), 0];

  function goTo(seconds: number) {
    time = seconds;
    const step = rowAt(rows, time);
    if (step !== stepNow()) feed.setState(showingAt(step));
  }

  const seek = (step: number) => goTo(timeOf(step));

  function pause() {
    cancelAnimationFrame(frame);
    clock.setState({ isPlaying: false });
  }

  function tick(now: number, before: number) {
    const seconds = Math.min((now - before) / 1000, LONGEST_FRAME_S) * clock.getState().speed;
    goTo(time + seconds);
    if (time < duration) frame = requestAnimationFrame((next) => tick(next, now));
    else pause();
  }

  function toggle() {
    if (clock.getState().isPlaying) return pause();
    if (stepNow() === steps) seek(0);
    clock.setState({ isPlaying: true });
    frame = requestAnimationFrame((now) => tick(now, now));
  }

  function stepBy(count: number) {
    pause();
    seek(stepNow() + count);
  }

  return { feed, clock, steps, duration, seek, pause, toggle, stepBy };
}

export type Player = ReturnType<typeof createPlayer>;
