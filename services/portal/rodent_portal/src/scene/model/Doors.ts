import { Box3, Color, Group, MathUtils, Mesh, MeshBasicMaterial, MeshLambertMaterial } from "three";
import type { Api } from "@/api/types";
import { approach, type Barrier, barriersOf, isInTheWay, MARKING, type Sight } from "./barriers";
import type { Swatches } from "./materials";
import { Patchwork } from "./Patchwork";
import { faceted, grown, prism, strip } from "./shapes";

const SLIDING_S = 0.35;
const POST = 0.5;
const LOWEST_LEAF = 1;
const FRAME = "#e8892b";
const LEAF = new Color("#ffc27d");

interface Door extends Barrier {
  id: string;
  leaf: Patchwork;
  /** The leaf's top edge, which is left as a sill when the door is open. */
  cap: Mesh;
  /** Stands in for the leaf while that would hide the rat. */
  ghost: Mesh;
  open: number;
}

/** Each door slides down into the floor, between two posts. */
export class Doors extends Group {
  private readonly doors: Door[];

  constructor(geometry: Api["Geometry"]) {
    super();
    const frame = new MeshLambertMaterial({ color: FRAME });
    const faint = new MeshBasicMaterial({
      color: FRAME,
      transparent: true,
      opacity: 0.3,
      depthWrite: false,
    });
    this.doors = barriersOf(geometry, ["door"]).map((barrier) => {
      const height = Math.max(barrier.height, LOWEST_LEAF);
      const leaf = new Patchwork([prism(barrier.footprint, 0, height)]);
      const cap = new Mesh(faceted(prism(grown(barrier.footprint, 0.05), -0.6, MARKING)), frame);
      const ghost = new Mesh(leaf.geometry, faint);
      this.add(leaf, cap, ghost);
      const id = geometry.solids[barrier.solid]?.door as string;
      return { ...barrier, height, id, leaf, cap, ghost, open: 0 };
    });
    const posts = this.doors.flatMap(({ from, to, footprint, height }) => {
      const step = to
        .clone()
        .sub(from)
        .setLength(POST / 2);
      const width = 2 * from.distanceTo(footprint[0] ?? from) + POST / 2;
      return [from, to].flatMap((end) =>
        prism(strip(end.clone().sub(step), end.clone().add(step), width), 0, height + 2 * MARKING),
      );
    });
    this.add(new Mesh(faceted(posts), frame));
  }

  dress(solids: Api["SolidShape"][], swatches: Swatches): void {
    for (const { leaf, solid } of this.doors) {
      const { material } = solids[solid] as Api["SolidShape"];
      leaf.dress(
        () => swatches.get(material),
        (colour) => colour.copy(LEAF),
      );
    }
  }

  /** Returns whether any moved. */
  advance(seconds: number, open: Record<string, boolean>, sight?: Sight): boolean {
    let moved = false;
    for (const door of this.doors) {
      const { leaf, cap, ghost } = door;
      const [before, wasSolid] = [door.open, leaf.visible];
      door.open = approach(before, Number(open[door.id] === true), seconds / SLIDING_S);
      const standing = 1 - MathUtils.smoothstep(door.open, 0, 1);
      leaf.scale.y = ghost.scale.y = standing;
      cap.position.y = standing * door.height;
      ghost.visible = standing > 0 && Boolean(sight && isInTheWay(door, sight));
      leaf.visible = standing > 0 && !ghost.visible;
      moved ||= door.open !== before || leaf.visible !== wasSolid;
    }
    return moved;
  }

  /** From 0 to 1, measured on the leaves as they are drawn. */
  openness(): Record<string, number> {
    const topOf = (leaf: Mesh) => new Box3().setFromObject(leaf).max.y;
    return Object.fromEntries(
      this.doors.map(({ id, leaf, height }) => [id, 1 - topOf(leaf) / height]),
    );
  }
}
