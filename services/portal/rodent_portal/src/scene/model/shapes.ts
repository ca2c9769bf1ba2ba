import {
  BufferGeometry,
  Float32BufferAttribute,
  type Material,
  Mesh,
  type Object3D,
  ShapeUtils,
  Texture,
  Vector2,
  Vector3,
} from "three";
import type { Point } from "@/api/types";

export const flat = (ring: Point[]): Vector2[] => ring.map(([x, z]) => new Vector2(x, z));
export const raised = ({ x, y }: Vector2, height: number): Vector3 => new Vector3(x, height, y);

/** Each item with the next, and the last with the first. */
export const around = <Item>(ring: Item[]): [Item, Item][] =>
  ring.map((item, index) => [item, ring[(index + 1) % ring.length] as Item]);

/** Without repeated corners, and in the direction that `outwards` and `sides` expect. */
export function tidy(ring: Point[]): Vector2[] {
  const corners = around(flat(ring)).flatMap(([a, b]) => (a.distanceTo(b) > 1e-6 ? [a] : []));
  return ShapeUtils.isClockWise(corners) ? corners.reverse() : corners;
}

export const outwards = (from: Vector2, to: Vector2): Vector2 =>
  new Vector2(to.y - from.y, from.x - to.x).normalize();

/** A ring grown by a margin, with mitred corners. */
export function grown(ring: Vector2[], margin: number): Vector2[] {
  return around(ring).map(([corner, next], index) => {
    const [before, after] = [
      outwards(ring.at(index - 1) ?? corner, corner),
      outwards(corner, next),
    ];
    const reach = margin / Math.max(1 + before.dot(after), 0.25);
    return corner.clone().addScaledVector(before.add(after), reach);
  });
}

/** The corners of the triangles that fill a polygon, facing up. Its first ring is the outer. */
export function lid(rings: Vector3[][]): Vector3[] {
  const open = rings.map((ring) =>
    ring[0]?.equals(ring.at(-1) as Vector3) ? ring.slice(1) : ring,
  );
  const [outer = [], ...holes] = open.map((ring) => ring.map(({ x, z }) => new Vector2(x, z)));
  const corners = open.flat();
  return ShapeUtils.triangulateShape(outer, holes).flatMap((triangle) => {
    const [a, b, c] = triangle.map((index) => corners[index]) as [Vector3, Vector3, Vector3];
    return (b.z - a.z) * (c.x - a.x) > (b.x - a.x) * (c.z - a.z) ? [a, b, c] : [a, c, b];
  });
}

/** The corners of the triangles that hang from a ring, down to a height. */
export function sides(ring: Vector3[], foot: number): Vector3[] {
  return around(ring).flatMap(([a, b]) => {
    const [underA, underB] = [a.clone().setY(foot), b.clone().setY(foot)];
    return [a, b, underB, a, underB, underA];
  });
}

export function prism(ring: Vector2[], foot: number, top: number): Vector3[] {
  const rim = ring.map((corner) => raised(corner, top));
  return [...lid([rim]), ...sides(rim, foot)];
}

/** The footprint of a line that has a width. */
export function strip(from: Vector2, to: Vector2, width: number): Vector2[] {
  const out = outwards(from, to).multiplyScalar(width / 2);
  return [from.clone().add(out), to.clone().add(out), to.clone().sub(out), from.clone().sub(out)];
}

/** Triangles with flat faces, whose texture coordinates are centimetres along each face. */
export function faceted(corners: Vector3[]): BufferGeometry {
  const geometry = new BufferGeometry().setFromPoints(corners);
  geometry.computeVertexNormals();
  const normal = geometry.getAttribute("normal");
  const along = corners.flatMap(({ x, y, z }, index) =>
    Math.abs(normal.getY(index)) > 0.1
      ? [x, z]
      : [x * normal.getZ(index) - z * normal.getX(index), y],
  );
  return geometry.setAttribute("uv", new Float32BufferAttribute(along, 2));
}

export function meshAt(geometry: BufferGeometry, material: Material, x = 0, y = 0, z = 0): Mesh {
  const mesh = new Mesh(geometry, material);
  mesh.position.set(x, y, z);
  return mesh;
}

/** Material settings for what lies on a floor, and must not flicker through it. */
export const ON_THE_FLOOR = {
  transparent: true,
  depthWrite: false,
  polygonOffset: true,
  polygonOffsetFactor: -1,
  polygonOffsetUnits: -4,
};

export function discard(root: Object3D, spare: Material[] = []): void {
  const materials = new Set(spare);
  root.removeFromParent().traverse((object) => {
    const { geometry, material = [] } = object as Partial<Mesh>;
    geometry?.dispose();
    for (const one of [material].flat()) materials.add(one);
  });
  for (const material of materials) {
    for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
    material.dispose();
  }
}
