import { MeshLambertMaterial, type Texture } from "three";
import type { Api } from "@/api/types";
import { pattern, SIDE, scatter } from "./textures";

export type MaterialName = Api["SolidShape"]["material"];

function lattice(pen: CanvasRenderingContext2D, cells: number, width: number, colour: string) {
  pen.fillStyle = colour;
  for (let at = 0; at < SIDE; at += SIDE / cells) {
    pen.fillRect(at, 0, width, SIDE);
    pen.fillRect(0, at, SIDE, width);
  }
}

function dots(pen: CanvasRenderingContext2D, places: number[], radius: number, colour: string) {
  pen.fillStyle = colour;
  for (const x of places) {
    for (const y of places) {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

/** What can be seen through in a wall shows a backing when it lies on the floor. */
const PATTERNS: Record<MaterialName, (isFloor: boolean) => Texture> = {
  solid_floor: () =>
    pattern(20, "#f4f0e7", (pen) => {
      scatter(pen, 1400, [2, 1.5], ["#d9d3c6", "#f8f6f0", "#e0dbd0"]);
      lattice(pen, 2, 2, "#d8d3c7");
    }),
  rubber: () =>
    pattern(12, "#4c5259", (pen) => {
      dots(pen, [35, 99, 163, 227], 21, "#32363b");
      dots(pen, [32, 96, 160, 224], 20, "#61686f");
    }),
  wire_mesh: (isFloor) =>
    pattern(10, isFloor ? "#4c565f" : "#8794a010", (pen) => {
      lattice(pen, 5, 12, "#7c8892");
      lattice(pen, 5, 7, "#dfe5ea");
    }),
  wood_chip: () =>
    pattern(26, "#b48d58", (pen) =>
      scatter(pen, 1700, [14, 5], ["#ecd3a2", "#dbba80", "#c9a265", "#f5e4bd", "#e3c690"]),
    ),
  painted_steel: () =>
    pattern(40, "#eef2f5", (pen) => {
      pen.fillStyle = "#c6cfd6";
      pen.fillRect(0, 0, 1.5, SIDE);
      pen.fillRect(0, SIDE - 24, SIDE, 1);
      dots(pen, [8, SIDE - 8], 1.8, "#b3bec7");
    }),
  clear_acrylic: (isFloor) =>
    pattern(40, isFloor ? "#b5dfee" : "#8fd3ee4d", (pen) => {
      pen.fillStyle = "#ffffff38";
      pen.transform(1, 0, 1, 1, 0, 0);
      for (const start of [-SIDE, 0]) {
        pen.fillRect(start + 40, 0, 34, SIDE);
        pen.fillRect(start + 86, 0, 9, SIDE);
      }
    }),
};

export const isSeeThrough = (name: MaterialName): boolean =>
  name === "wire_mesh" || name === "clear_acrylic";

/** The materials of walls, or given the shade that walls cast, of floors. Each is made once. */
export class Swatches {
  readonly made = new Map<MaterialName, MeshLambertMaterial>();

  constructor(private readonly floorShade?: Texture) {}

  get(name: MaterialName): MeshLambertMaterial {
    const transparent = !this.floorShade && isSeeThrough(name);
    const material =
      this.made.get(name) ??
      new MeshLambertMaterial({
        name,
        map: PATTERNS[name](Boolean(this.floorShade)),
        aoMap: this.floorShade ?? null,
        vertexColors: true,
        transparent,
        depthWrite: !transparent,
      });
    this.made.set(name, material);
    return material;
  }
}
