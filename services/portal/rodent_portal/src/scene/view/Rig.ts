import { Box3, MathUtils, PerspectiveCamera, Vector3 } from "three";
import { type Rat, turnBetween } from "../model/Rat";
import { type CameraName, FOLLOW_DISTANCE, useSettings } from "../settings";

/** Yaw is measured as a heading is, and from the rat's heading where the camera rides with it. */
const USUAL = {
  Orbit: { yaw: -1.8, pitch: -0.98, pitches: [-1.56, -0.06], fov: 32 },
  Fly: { yaw: -1.3, pitch: -0.72, pitches: [-1.56, 1.56], fov: 55 },
  Follow: { yaw: 0, pitch: -0.7, pitches: [-1.56, -0.06], fov: 50 },
  Eyes: { yaw: 0, pitch: -0.05, pitches: [-1.2, 1.5], fov: 75 },
} as const;
/** How much of the view's height or width the whole apparatus takes. */
const FILL = 0.88;
const SWING_PER_S = 4;
const UP = new Vector3(0, 1, 0);

const towards = (yaw: number, pitch = 0) =>
  new Vector3(Math.cos(yaw) * Math.cos(pitch), Math.sin(pitch), Math.sin(yaw) * Math.cos(pitch));

const usualPose = (name: CameraName) => ({
  yaw: USUAL[name].yaw as number,
  pitch: USUAL[name].pitch as number,
  zoom: 1,
  shift: new Vector3(),
});

/** The four cameras. Each keeps its pose while another is in use. */
export class Rig {
  readonly camera = new PerspectiveCamera();
  name: CameraName = "Orbit";
  private readonly poses = new Map<CameraName, ReturnType<typeof usualPose>>();
  private extremes: Vector3[] = [];
  private readonly centre = new Vector3();
  private size = 1;
  /** The rat's heading, which the following camera swings round to. */
  private behind?: number;

  private get pose() {
    if (!this.poses.has(this.name)) this.poses.set(this.name, usualPose(this.name));
    return this.poses.get(this.name) as ReturnType<typeof usualPose>;
  }

  get rides(): boolean {
    return this.name === "Follow" || this.name === "Eyes";
  }

  frame(extremes: Vector3[]): void {
    const bounds = new Box3().setFromPoints(extremes);
    this.extremes = extremes;
    bounds.getCenter(this.centre).setY(0.25 * bounds.max.y);
    this.size = bounds.getSize(new Vector3()).length();
  }

  reset(): void {
    this.poses.delete(this.name);
  }

  /** In radians, before the user's settings. */
  turn(right: number, down: number): void {
    const { sensitivity, invertX, invertY } = useSettings.getState();
    const [{ pose }, [lowest, highest]] = [this, USUAL[this.name].pitches];
    pose.yaw += right * sensitivity * (invertX ? -1 : 1);
    pose.pitch = MathUtils.clamp(
      pose.pitch - down * sensitivity * (invertY ? -1 : 1),
      lowest,
      highest,
    );
  }

  /** In shares of the arena's size. The cameras that ride with the rat stay with it. */
  move(right: number, up: number, ahead: number): void {
    const { yaw, pitch, zoom, shift } = this.pose;
    const reach = this.size * zoom * useSettings.getState().sensitivity;
    shift
      .addScaledVector(towards(yaw + Math.PI / 2), right * reach)
      .addScaledVector(UP, up * reach)
      .addScaledVector(towards(yaw, this.name === "Fly" ? pitch : 0), ahead * reach)
      .clampLength(0, 4 * this.size);
  }

  closeIn(amount: number): void {
    const { sensitivity, followDistance } = useSettings.getState();
    const factor = Math.exp(-amount * sensitivity);
    if (this.name === "Fly") this.move(0, 0, amount / 2);
    if (this.name === "Orbit")
      this.pose.zoom = MathUtils.clamp(this.pose.zoom * factor, Math.min(10 / this.size, 1), 3);
    if (this.name === "Follow") {
      const { min, max } = FOLLOW_DISTANCE;
      useSettings.setState({ followDistance: MathUtils.clamp(followDistance * factor, min, max) });
    }
  }

  /** Places the camera, and returns whether it is still swinging. */
  advance(seconds: number, rat: Rat, eyeHeight: number): boolean {
    const { camera, name, pose, rides } = this;
    const lag = name === "Follow" ? turnBetween(rat.heading, this.behind ?? rat.heading) : 0;
    const left = Math.abs(lag) < 0.002 ? 0 : lag * Math.exp(-SWING_PER_S * seconds);
    this.behind = rat.heading + left;

    const gaze = towards(
      pose.yaw + (rides ? this.behind : 0),
      pose.pitch + (name === "Eyes" ? rat.rotation.z : 0),
    );
    camera.fov = USUAL[name].fov;
    if (rides) {
      const back = name === "Follow" ? useSettings.getState().followDistance : 0;
      camera.position
        .copy(rat.position)
        .addScaledVector(UP, eyeHeight)
        .addScaledVector(gaze, -back);
    } else {
      const from = name === "Fly" ? towards(USUAL.Fly.yaw, USUAL.Fly.pitch) : gaze;
      camera.position
        .copy(this.centre)
        .add(pose.shift)
        .addScaledVector(from, -pose.zoom * this.distanceToFit());
      camera.position.y = Math.max(camera.position.y, 1);
    }
    camera.lookAt(gaze.add(camera.position));
    camera.near = name === "Eyes" ? rat.radius / 5 : Math.max(camera.position.y / 30, 0.5);
    camera.far = camera.position.distanceTo(this.centre) + 2 * this.size + 500;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    return left !== 0;
  }

  private distanceToFit(): number {
    const { yaw, pitch, fov } = USUAL[this.name];
    const [ahead, right, up] = [
      towards(yaw, pitch),
      towards(yaw + Math.PI / 2),
      towards(yaw, pitch + Math.PI / 2),
    ];
    const spread = FILL * Math.tan(MathUtils.degToRad(fov / 2));
    const needs = this.extremes.map((point) => {
      const offset = point.clone().sub(this.centre);
      const aside = Math.max(
        Math.abs(offset.dot(right)) / this.camera.aspect,
        Math.abs(offset.dot(up)),
      );
      return aside / spread - offset.dot(ahead);
    });
    return Math.max(...needs);
  }
}
