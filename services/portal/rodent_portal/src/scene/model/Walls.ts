import {
  BufferGeometry,
  Color,
  Group,
  LineBasicMaterial,
  LineSegments,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  type Vector3,
} from "three";
import type { Api } from "@/api/types";
import {
  approach,
  type Barrier,
  barriersOf,
  heightToClear,
  isInTheWay,
  MARKING,
  type Sight,
} from "./barriers";
import { isSeeThrough, type Swatches } from "./materials";
import { Patchwork } from "./Patchwork";
import { around, prism, raised } from "./shapes";

const KERB = 2;
const LOWERING_S = 0.25;
const TOP = new Color("#66747f");
const GHOST = "#9db4c4";

/** A wall that would hide the rat sinks to a kerb, and leaves a faint image of itself. */
export class Walls extends Group {
  readonly body: Patchwork;
  private readonly barriers: Barrier[];
  private readonly standing: number[];
  private readonly corners: Vector3[];
  private readonly ghost: Mesh;

  constructor(geometry: Api["Geometry"], heightAt: (x: number, z: number) => number) {
    super();
    this.barriers = barriersOf(geometry, ["outer", "wall"]);
    this.standing = this.barriers.map(() => 1);
    const parts = this.barriers.map(({ footprint, height, from, to }) =>
      prism(footprint, 0, height || MARKING + heightAt((from.x + to.x) / 2, (from.y + to.y) / 2)),
    );
    this.corners = parts.flat();
    this.body = new Patchwork(parts);
    const faint = { color: GHOST, transparent: true, depthWrite: false };
    this.ghost = new Mesh(
      new BufferGeometry().setFromPoints(this.corners.map((corner) => corner.clone().setY(-1))),
      new MeshBasicMaterial({ ...faint, opacity: 0.09 }),
    );
    this.ghost.frustumCulled = false;
    const rims = this.barriers.flatMap(({ footprint, height }) =>
      around(footprint.map((corner) => raised(corner, height))).flat(),
    );
    const outline = new LineSegments(
      new BufferGeometry().setFromPoints(rims),
      new LineBasicMaterial({ ...faint, opacity: 0.35 }),
    );
    this.add(this.body, this.ghost, outline);
  }

  dress(solids: Api["SolidShape"][], swatches: Swatches): void {
    const nameOf = (part: number) =>
      (solids[(this.barriers[part] as Barrier).solid] as Api["SolidShape"]).material;
    this.body.dress(
      (part) => swatches.get(nameOf(part)),
      (colour, part, vertex) => {
        if (this.body.facesUp(vertex)) colour.copy(TOP);
        else if (!this.corners[vertex]?.y && !isSeeThrough(nameOf(part))) colour.setScalar(0.8);
      },
    );
  }

  /** How high something must be, above a point, to be seen over the walls as they now stand. */
  heightToClear(eye: Vector3, point: Vector3): number {
    return this.barriers.reduce((most, barrier, part) => {
      const top = barrier.height * (this.standing[part] as number);
      return Math.max(most, heightToClear(barrier, top, eye, point));
    }, 0);
  }

  /** Returns whether any moved. */
  advance(seconds: number, sight?: Sight): boolean {
    let moved = false;
    this.barriers.forEach((barrier, part) => {
      const goal = sight && barrier.height > KERB && isInTheWay(barrier, sight) ? 0 : 1;
      const standing = this.standing[part] as number;
      if (standing === goal) return;
      this.stand(part, barrier.height, approach(standing, goal, seconds / LOWERING_S));
      moved = true;
    });
    return moved;
  }

  private stand(part: number, height: number, share: number): void {
    this.standing[part] = share;
    const top = MathUtils.lerp(KERB, height, MathUtils.smoothstep(share, 0, 1));
    const [solid, ghost] = [this.body.geometry, this.ghost.geometry];
    const [start, end] = this.body.spans[part] as [number, number];
    const [body, along, image] = [
      solid.getAttribute("position"),
      solid.getAttribute("uv"),
      ghost.getAttribute("position"),
    ];
    for (let vertex = start; vertex < end; vertex++) {
      const isTop = Boolean(this.corners[vertex]?.y);
      body.setY(vertex, isTop ? top : 0);
      if (!this.body.facesUp(vertex)) along.setY(vertex, body.getY(vertex));
      image.setY(vertex, share === 1 ? -1 : isTop ? height : top);
    }
    body.needsUpdate = along.needsUpdate = image.needsUpdate = true;
  }
}
