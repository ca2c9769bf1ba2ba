import { Vector2 } from "three";
import { isForTheScene } from "../keys";
import type { Rig } from "./Rig";

const RADIANS_PER_PIXEL = 0.005;
/** What a key does at once, so that the briefest tap is not lost between frames. */
const TAP_S = 0.04;

const HELD: Record<string, (rig: Rig, seconds: number) => void> = {
  ArrowLeft: (rig, seconds) => rig.turn(-1.6 * seconds, 0),
  ArrowRight: (rig, seconds) => rig.turn(1.6 * seconds, 0),
  ArrowUp: (rig, seconds) => rig.turn(0, -1.2 * seconds),
  ArrowDown: (rig, seconds) => rig.turn(0, 1.2 * seconds),
  w: (rig, seconds) => rig.move(0, 0, seconds / 2),
  s: (rig, seconds) => rig.move(0, 0, -seconds / 2),
  a: (rig, seconds) => rig.move(-seconds / 2, 0, 0),
  d: (rig, seconds) => rig.move(seconds / 2, 0, 0),
  q: (rig, seconds) => rig.move(0, -seconds / 2, 0),
  e: (rig, seconds) => rig.move(0, seconds / 2, 0),
  "+": (rig, seconds) => rig.closeIn(1.5 * seconds),
  "=": (rig, seconds) => rig.closeIn(1.5 * seconds),
  "-": (rig, seconds) => rig.closeIn(-1.5 * seconds),
};

/** Moves the camera by mouse, touch and keys, until the signal is aborted. */
export class Steering {
  /** By each key's place, since Shift may change its name before it is let go. */
  private readonly held = new Map<string, (typeof HELD)[string]>();
  private readonly pointers = new Map<number, Vector2>();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly rig: Rig,
    private readonly changed: () => void,
    signal: AbortSignal,
  ) {
    const options = { signal, passive: false };
    canvas.addEventListener("pointerdown", this.grab, options);
    canvas.addEventListener("pointermove", this.drag, options);
    for (const end of ["pointerup", "pointercancel"] as const) {
      canvas.addEventListener(end, (event) => this.pointers.delete(event.pointerId), options);
    }
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), options);
    canvas.addEventListener("wheel", this.scroll, options);
    window.addEventListener("keydown", this.press, options);
    window.addEventListener("keyup", (event) => this.held.delete(event.code), options);
    window.addEventListener("blur", () => this.held.clear(), options);
  }

  /** Returns whether a key is held. */
  advance(seconds: number): boolean {
    for (const act of this.held.values()) act(this.rig, seconds);
    return this.held.size > 0;
  }

  private readonly press = (event: KeyboardEvent) => {
    const act = HELD[event.key] ?? HELD[event.key.toLowerCase()];
    if (!act || !isForTheScene(event)) return;
    event.preventDefault();
    if (!event.repeat) act(this.rig, TAP_S);
    this.held.set(event.code, act);
    this.changed();
  };

  private readonly grab = ({ pointerId, clientX, clientY }: PointerEvent) => {
    this.canvas.setPointerCapture(pointerId);
    this.pointers.set(pointerId, new Vector2(clientX, clientY));
  };

  private readonly drag = (event: PointerEvent) => {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    const now = new Vector2(event.clientX, event.clientY);
    const { x, y } = now.clone().sub(before).divideScalar(this.pointers.size);
    const other = [...this.pointers.values()].find((point) => point !== before);
    if (other)
      this.rig.closeIn(Math.log((now.distanceTo(other) + 1) / (before.distanceTo(other) + 1)));
    if (other || event.shiftKey || event.buttons > 1) {
      this.rig.move(-x / this.canvas.clientHeight, 0, y / this.canvas.clientHeight);
    } else this.rig.turn(x * RADIANS_PER_PIXEL, y * RADIANS_PER_PIXEL);
    before.copy(now);
    this.changed();
  };

  private readonly scroll = (event: WheelEvent) => {
    event.preventDefault();
    this.rig.closeIn(-event.deltaY * (event.deltaMode ? 0.04 : 0.0012));
    this.changed();
  };
}
