import {
  BufferGeometry,
  CanvasTexture,
  Color,
  Float32BufferAttribute,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  Ray,
  ShapeUtils,
  SRGBColorSpace,
  Vector3,
} from "three";
import type { Api, Point } from "@/api/types";
import { paintField } from "@/fields/paint";
import type { Overlay } from "@/workspace/feed";
import { type MaterialName, Swatches } from "./materials";
import { Patchwork } from "./Patchwork";
import { around, faceted, flat, lid, ON_THE_FLOOR, raised, sides } from "./shapes";
import { blur, painted } from "./textures";

const SHADE = { pixels: 512, reach: 6 };
/** Bedding has a colour of its own, which a strong tint would muddy. */
const tintOf = (material: MaterialName) => (material === "wood_chip" ? 0.14 : 0.42);
const WHITE = new Color("white");

/** The outer ring and the holes run opposite ways, so that their sides all face out. */
const rimsOf = ({ rings, heights }: Api["FloorPatch"]): Vector3[][] =>
  rings.map(flat).map((ring, index) => {
    const rim = ring.map((corner, at) => raised(corner, heights[index]?.[at] ?? 0));
    return ShapeUtils.isClockWise(ring) === (index === 0) ? rim.reverse() : rim;
  });

/** Outlines raised floor, so that a ramp shows from above. */
function brinks(patches: Api["FloorPatch"][]): LineSegments {
  const edges = patches
    .flatMap(rimsOf)
    .flatMap(around)
    .filter(([a, b]) => a.y > 0 || b.y > 0);
  const lines = new LineSegments(
    new BufferGeometry().setFromPoints(edges.flat()),
    new LineBasicMaterial({ color: "#56636e" }),
  );
  lines.position.y = 0.08;
  return lines;
}

/** The floor at all its heights, and the field that is shown on it. */
export class Floor extends Group {
  readonly swatches: Swatches;
  readonly surface: Patchwork;
  readonly field: Mesh;
  private readonly fieldPaint = new MeshBasicMaterial(ON_THE_FLOOR);
  private readonly raisedCorners: Vector3[];

  constructor({ patches, solids }: Api["Geometry"], { width, depth }: Api["Arena"]) {
    super();
    const parts = patches.map(rimsOf).map((rims) => {
      const isRaised = rims.flat().some(({ y }) => y > 0);
      return {
        isRaised,
        top: lid(rims),
        skirt: isRaised ? rims.flatMap((rim) => sides(rim, 0)) : [],
      };
    });
    this.raisedCorners = parts.flatMap(({ isRaised, top }) => (isRaised ? top : []));
    const shapes = parts.map(({ top, skirt }) => [...top, ...skirt]);
    const tops = parts.flatMap(({ top }) => top);
    const overArena = (corners: Vector3[]) =>
      new Float32BufferAttribute(
        corners.flatMap(({ x, z }) => [x / width, 1 - z / depth]),
        2,
      );

    const feet = solids
      .filter(({ kind, height }) => kind !== "door" && height > 0)
      .map(({ corners }) => corners.map(([x, z]): Point => [x / width, z / depth]));
    const shade = painted((pen) => {
      const reach = (SHADE.reach * SHADE.pixels) / Math.max(width, depth);
      pen.fillStyle = "#fff";
      pen.fillRect(0, 0, SHADE.pixels, SHADE.pixels);
      pen.lineWidth = reach / 2;
      blur(pen, feet, reach, "#000000b0");
    }, SHADE.pixels);
    shade.channel = 1;
    this.swatches = new Swatches(shade);

    this.surface = new Patchwork(shapes);
    this.surface.geometry.setAttribute("uv1", overArena(shapes.flat()));
    this.field = new Mesh(faceted(tops).setAttribute("uv", overArena(tops)), this.fieldPaint);
    this.field.renderOrder = -3;
    this.field.visible = false;
    this.add(this.surface, this.field, brinks(patches));
  }

  dress(patches: Api["FloorPatch"][], tints: Map<string, Color>): void {
    const patch = (part: number) => patches[part] as Api["FloorPatch"];
    this.surface.dress(
      (part) => this.swatches.get(patch(part).material),
      (colour, part, vertex) => {
        colour.lerp(tints.get(patch(part).region) ?? WHITE, tintOf(patch(part).material));
        // A tint can only darken, so most of the brightness is given back.
        colour.multiplyScalar(Math.max(colour.r, colour.g, colour.b) ** -0.7);
        // Sides and slopes are shaded more than the light alone would shade them.
        colour.multiplyScalar(
          0.55 + 0.45 * this.surface.geometry.getAttribute("normal").getY(vertex) ** 6,
        );
      },
    );
  }

  showField(overlay?: Overlay): void {
    this.fieldPaint.map?.dispose();
    this.field.visible = Boolean(overlay);
    if (!overlay) return;
    this.fieldPaint.map = new CanvasTexture(paintField(overlay.map.values, overlay.type));
    this.fieldPaint.map.colorSpace = SRGBColorSpace;
  }

  /** The height at which the floor is drawn. */
  heightAt(x: number, z: number): number {
    const [up, hit] = [new Ray(new Vector3(x, -1, z), new Vector3(0, 1, 0)), new Vector3()];
    for (let first = 0; first < this.raisedCorners.length; first += 3) {
      const [a, b, c] = this.raisedCorners.slice(first, first + 3) as [Vector3, Vector3, Vector3];
      if (up.intersectTriangle(a, b, c, false, hit)) return hit.y;
    }
    return 0;
  }
}
