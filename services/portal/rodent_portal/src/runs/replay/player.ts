import { createStore } from "zustand";
import { eventsOf } from "@/workspace/events";
import type { Recording } from "../recording";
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
  let [position, frame] = [stepNow(), 0];

  function seek(to: number) {
    position = to >= 0 ? Math.min(to, steps) : 0;
    if (within(position) !== stepNow()) feed.setState(showingAt(within(position)));
  }

  function pause() {
    cancelAnimationFrame(frame);
    clock.setState({ isPlaying: false });
  }

  function tick(now: number, before: number) {
    const seconds = Math.min((now - before) / 1000, LONGEST_FRAME_S) * clock.getState().speed;
    seek(position + seconds / document.simulation.dt);
    if (position < steps) frame = requestAnimationFrame((next) => tick(next, now));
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

  return { feed, clock, steps, seek, pause, toggle, stepBy };
}

export type Player = ReturnType<typeof createPlayer>;
