import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from "three";
import type { Trail } from "@/workspace/feed";
import { ACCENT } from "./Rat";
import { ON_THE_FLOOR } from "./shapes";

const RECENT_STEPS = 900;
const LIFT = 0.06;

/** The recent part of the path, fading with age. */
export class TrailRibbon extends Mesh {
  constructor() {
    const order = Array.from({ length: RECENT_STEPS - 1 }, (_, piece) =>
      [0, 1, 2, 2, 1, 3].map((corner) => 2 * piece + corner),
    );
    const attribute = (size: number) =>
      new BufferAttribute(new Float32Array(2 * RECENT_STEPS * size), size);
    super(
      new BufferGeometry()
        .setIndex(order.flat())
        .setAttribute("position", attribute(3))
        .setAttribute("color", attribute(4)),
      new MeshBasicMaterial({
        ...ON_THE_FLOOR,
        color: ACCENT,
        vertexColors: true,
        side: DoubleSide,
        forceSinglePass: true,
      }),
    );
    this.frustumCulled = false;
    this.renderOrder = -2;
  }

  /** It begins where the rat is drawn, which may be short of the path's last point. */
  show({ x, z, elevation, count }: Trail, head: Vector3, width: number): void {
    const [position, colour] = [
      this.geometry.getAttribute("position"),
      this.geometry.getAttribute("color"),
    ];
    const [here, next, across] = [head.clone(), new Vector3(), new Vector3()];
    let pairs = 0;
    for (let age = 1; age < Math.min(count, RECENT_STEPS); age++) {
      const step = count - 1 - age;
      next.set(x[step] as number, elevation[step] as number, z[step] as number);
      if (next.distanceTo(here) < width / 2) continue;
      across.set(next.z - here.z, 0, here.x - next.x).setLength(width / 2);
      for (const point of pairs ? [next] : [here, next]) {
        for (const side of [-1, 1]) {
          const vertex = 2 * pairs + (side + 1) / 2;
          position.setXYZ(
            vertex,
            point.x + side * across.x,
            point.y + LIFT,
            point.z + side * across.z,
          );
          colour.setXYZW(vertex, 1, 1, 1, 0.9 * (1 - age / RECENT_STEPS));
        }
        pairs++;
      }
      here.copy(next);
    }
    this.geometry.setDrawRange(0, 6 * Math.max(pairs - 1, 0));
    position.needsUpdate = colour.needsUpdate = true;
  }
}
