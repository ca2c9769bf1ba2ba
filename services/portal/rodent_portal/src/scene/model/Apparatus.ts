import { Box3, Color, DirectionalLight, Group, HemisphereLight, Sphere, Vector3 } from "three";
import type { Api, Document } from "@/api/types";
import { regionColour } from "@/plan/shapes";
import { Doors } from "./Doors";
import { Floor } from "./Floor";
import { base, chamberMarks, roofs } from "./fittings";
import { Swatches } from "./materials";
import { Rat } from "./Rat";
import { Sources } from "./Sources";
import { discard, flat, raised } from "./shapes";
import { TrailRibbon } from "./TrailRibbon";
import { triggerMarks } from "./triggerMarks";
import { Walls } from "./Walls";

const TOWARDS_SUN = new Vector3(-0.36, 1, 0.42).normalize();
const LIGHTING = { light: { sky: 2.65, sun: 1.15 }, dark: { sky: 2.15, sun: 1.35 } };
export type Theme = keyof typeof LIGHTING;

/** All that an apparatus is built from, apart from what `dress` can change. */
export function structureOf(
  geometry: Api["Geometry"],
  { rat, stimuli, treatment, triggers, arena }: Document,
): string {
  const { floor, solids, patches, roofs, regions } = geometry;
  const parts = [floor, solids, patches, roofs, regions, rat.radius, stimuli, treatment?.chamber];
  return JSON.stringify([...parts, triggers, arena.entry_points], (key, value) =>
    key === "material" ? undefined : value,
  );
}

/** Everything in the scene. A unit is a centimetre, with x and z as in the document, and y up. */
export class Apparatus extends Group {
  readonly floor: Floor;
  readonly walls: Walls;
  readonly doors: Doors;
  readonly sources: Sources;
  readonly rat: Rat;
  readonly trail: TrailRibbon;
  readonly marks: ReturnType<typeof triggerMarks>;
  /** The points that a view of the whole must take in. */
  readonly extremes: Vector3[];
  private readonly swatches = new Swatches();
  private readonly sky = new HemisphereLight("#fcfcff", "#b4bec8");
  private readonly sun = new DirectionalLight("#fff4e2");

  constructor(geometry: Api["Geometry"], document: Document) {
    super();
    const { arena, rat, stimuli, treatment } = document;
    this.floor = new Floor(geometry, arena);
    const heightAt = (x: number, z: number) => this.floor.heightAt(x, z);
    this.walls = new Walls(geometry, heightAt);
    this.doors = new Doors(geometry);
    this.sources = new Sources(stimuli, heightAt);
    this.rat = new Rat(rat.radius, heightAt);
    this.trail = new TrailRibbon();
    this.add(this.floor, this.walls, this.doors, this.sources, this.rat, this.trail);
    this.add(base(geometry.floor), roofs(geometry.roofs, 5 * rat.radius, heightAt));
    this.marks = triggerMarks(document, heightAt);
    this.add(this.marks.zones, this.marks.entries);
    const chamber = geometry.regions.find(({ id }) => id === treatment?.chamber);
    if (chamber) this.add(chamberMarks(chamber, heightAt));

    const bounds = new Box3().setFromObject(this.walls).expandByObject(this.floor);
    this.extremes = flat(geometry.floor).flatMap((corner) => [
      raised(corner, -4),
      raised(corner, bounds.max.y),
    ]);
    this.aimSun(bounds.getBoundingSphere(new Sphere()));
  }

  /** Under a field the regions lose their tints, which could be taken for part of it. */
  dress({ patches, solids }: Api["Geometry"], { arena }: Document, underField: boolean): void {
    const tints = arena.regions.map(
      (region, index) => [region.id, new Color(regionColour(region, index))] as const,
    );
    this.floor.dress(patches, new Map(underField ? [] : tints));
    this.walls.dress(solids, this.swatches);
    this.doors.dress(solids, this.swatches);
  }

  light(theme: Theme): void {
    this.sky.intensity = LIGHTING[theme].sky;
    this.sun.intensity = LIGHTING[theme].sun;
  }

  discard(): void {
    this.sun.dispose();
    discard(this, [...this.swatches.made.values(), ...this.floor.swatches.made.values()]);
  }

  private aimSun({ center, radius }: Sphere): void {
    const { sun } = this;
    sun.target.position.copy(center);
    sun.position.copy(center).addScaledVector(TOWARDS_SUN, 2 * radius);
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(1024);
    Object.assign(sun.shadow, { radius: 3, bias: -0.0005, normalBias: radius / 200 });
    const sides = { left: -radius, right: radius, top: radius, bottom: -radius };
    Object.assign(sun.shadow.camera, { ...sides, near: radius, far: 3 * radius });
    // Leaning the sky gives each wall its own brightness, so that corners show in the shade too.
    this.sky.position.set(0.5, 1, 0.9);
    this.add(this.sky, sun, sun.target);
  }
}
