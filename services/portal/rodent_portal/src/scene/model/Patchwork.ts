import {
  BufferAttribute,
  type BufferGeometry,
  Color,
  type Material,
  Mesh,
  type Vector3,
} from "three";
import { faceted } from "./shapes";

/** Many parts drawn together, one call for each material. A part is its triangles' corners. */
export class Patchwork extends Mesh<BufferGeometry, Material[]> {
  /** Where each part's vertices begin and end. */
  readonly spans: [number, number][];

  constructor(parts: Vector3[][]) {
    super(faceted(parts.flat()), []);
    let count = 0;
    this.spans = parts.map(({ length }) => {
      count += length;
      return [count - length, count];
    });
    this.geometry.setAttribute("color", new BufferAttribute(new Float32Array(3 * count), 3));
    this.geometry.setIndex(new BufferAttribute(new Uint32Array(count), 1));
    this.castShadow = this.receiveShadow = true;
  }

  /** Changes materials and colours, and leaves the shapes alone. */
  dress(
    materialOf: (part: number) => Material,
    paint: (colour: Color, part: number, vertex: number) => void,
  ): void {
    const { geometry } = this;
    const [order, colours] = [geometry.index as BufferAttribute, geometry.getAttribute("color")];
    const worn = this.spans.map((_, part) => materialOf(part));
    const colour = new Color();
    let count = 0;
    this.material = [...new Set(worn)];
    geometry.clearGroups();
    this.material.forEach((material, slot) => {
      const first = count;
      this.spans.forEach(([start, end], part) => {
        for (let vertex = start; vertex < end && worn[part] === material; vertex++) {
          order.setX(count++, vertex);
          paint(colour.setScalar(1), part, vertex);
          colours.setXYZ(vertex, colour.r, colour.g, colour.b);
        }
      });
      geometry.addGroup(first, count - first, slot);
    });
    order.needsUpdate = colours.needsUpdate = true;
  }

  facesUp(vertex: number): boolean {
    return this.geometry.getAttribute("normal").getY(vertex) > 0.1;
  }
}
