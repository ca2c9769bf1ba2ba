import {
  Group,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  RingGeometry,
  Vector3,
} from "three";
import type { Moment } from "@/workspace/feed";
import type { HeightAt } from "./fittings";
import { ratBody } from "./ratBody";
import { ON_THE_FLOOR } from "./shapes";
import { softSpot } from "./textures";

export const ACCENT = "#0fb5a2";
const LONGEST_GLIDE_S = 0.2;
/** Past this many steps it is a jump, and gliding there could pass through a wall. */
const MOST_STEPS_GLIDED = 3;

/** The shorter turn from one angle to another. */
export const turnBetween = (from: number, to: number): number =>
  MathUtils.euclideanModulo(to - from + Math.PI, 2 * Math.PI) - Math.PI;

/** It glides to each moment's pose in the time that the last moment lasted. */
export class Rat extends Group {
  private readonly halo: Mesh;
  private readonly stride: (phase: number) => void;
  private moment?: Moment;
  private readonly goal = new Vector3();
  private secondsLeft = 0;
  private arrivedAt = 0;
  private walked = 0;

  constructor(
    readonly radius: number,
    private readonly heightAt: HeightAt,
  ) {
    super();
    const { body, stride } = ratBody();
    this.stride = stride;
    const shadow = new Mesh(
      new PlaneGeometry(4.6, 2.7).rotateX(-Math.PI / 2).translate(-0.2, 0, 0),
      new MeshBasicMaterial({ ...ON_THE_FLOOR, color: "#000", opacity: 0.55, map: softSpot() }),
    );
    this.halo = new Mesh(
      new RingGeometry(2.25, 2.45, 48).rotateX(-Math.PI / 2),
      new MeshBasicMaterial({ ...ON_THE_FLOOR, color: ACCENT, opacity: 0.85 }),
    );
    this.add(body, shadow, this.halo).scale.setScalar(radius);
    this.rotation.order = "YZX";
  }

  /** In radians, as the document means it. */
  get heading(): number {
    return -this.rotation.y;
  }

  /** Returns whether it has further to go. */
  advance(seconds: number, moment: Moment): boolean {
    if (moment !== this.moment) this.aimAt(moment);
    const share = seconds >= this.secondsLeft ? 1 : seconds / this.secondsLeft;
    const heading = MathUtils.degToRad(moment.heading);
    this.secondsLeft = Math.max(this.secondsLeft - seconds, 0);
    this.walked += share * this.position.distanceTo(this.goal);
    this.position.lerpVectors(this.goal, this.position.clone(), 1 - share);
    this.rotation.y = -heading + (1 - share) * turnBetween(this.heading, heading);
    this.stride((2 * this.walked) / this.radius);
    this.leanWithTheFloor();
    return share < 1;
  }

  /** From afar it has a ring round it, which never gets too small to find. */
  markFrom(range: number): void {
    this.halo.visible = range > 35 * this.radius;
    this.halo.scale.setScalar(Math.max(range / (150 * this.radius), 1));
  }

  private aimAt(moment: Moment): void {
    const { x, z, elevation, region, step } = moment;
    const isNear = this.moment && Math.abs(step - this.moment.step) <= MOST_STEPS_GLIDED;
    const now = performance.now() / 1000;
    this.goal.set(x, region ? elevation : this.heightAt(x, z), z);
    this.secondsLeft = isNear ? Math.min(now - this.arrivedAt, LONGEST_GLIDE_S) : 0;
    [this.moment, this.arrivedAt] = [moment, now];
  }

  private leanWithTheFloor(): void {
    const { x, z } = this.position;
    // Within its own circle, which never reaches over an edge.
    const reach = 0.9 * this.radius;
    const slope = (towards: number) => {
      const [dx, dz] = [reach * Math.cos(towards), reach * Math.sin(towards)];
      return Math.atan2(this.heightAt(x + dx, z + dz) - this.heightAt(x - dx, z - dz), 2 * reach);
    };
    this.rotation.z = slope(this.heading);
    this.rotation.x = -slope(this.heading + Math.PI / 2);
  }
}
