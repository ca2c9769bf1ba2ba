import { expect, test, vi } from "vitest";
import { createPlayer } from "./player";

test("a track plays by its own uneven times", () => {
  const column = new Float32Array(5);
  const recording = {
    document: {
      simulation: { dt: 0.1 },
      rat: { start: [0, 0] },
      arena: { walls: [], doors: [] },
      stimuli: [],
    },
    events: [],
    rows: {
      time: Float64Array.of(0, 0.05, 0.1, 1.1, 1.3),
      ...{ x: column, z: column, elevation: column, heading: column, exposures: {} },
      ...{ arena: String, region: String, dominantSource: String },
    },
  };
  let frame = (_ms) => {};
  vi.stubGlobal("requestAnimationFrame", (next) => {
    frame = next;
  });
  vi.stubGlobal("cancelAnimationFrame", () => {});
  const player = createPlayer(recording, 0);
  player.toggle();
  const steps = [0, 400, 800, 1200, 1600].map((ms) => {
    frame(ms);
    return player.feed.getState().moment.step;
  });
  expect(steps).toEqual([0, 2, 2, 3, 4]);
  expect(player.clock.getState().isPlaying).toBe(false);
});
