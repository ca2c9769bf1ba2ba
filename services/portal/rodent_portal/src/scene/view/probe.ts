import { Box3, MathUtils, type Object3D, Vector3, type WebGLRenderer } from "three";
import type { Apparatus } from "../model/Apparatus";
import { emissionOf } from "../model/Sources";
import type { Rig } from "./Rig";

const placeOf = (object: Object3D) => object.getWorldPosition(new Vector3()).toArray();

/** The rectangle that each child covers: its least x and z, then its greatest. */
const extentsIn = ({ children }: Object3D) =>
  Object.fromEntries(
    children.map((child) => {
      const { min, max } = new Box3().setFromObject(child);
      return [child.name, [min.x, min.z, max.x, max.z]];
    }),
  );

const anglesOf = ({ x, y, z }: Vector3) => ({
  heading: MathUtils.euclideanModulo(MathUtils.radToDeg(Math.atan2(z, x)), 360),
  pitch: MathUtils.radToDeg(Math.asin(y)),
});

/** What is drawn, read from the objects themselves and not from what they were told. */
export function report(apparatus: Apparatus, { camera, name }: Rig, { info }: WebGLRenderer) {
  const { rat, doors, sources, floor, walls, trail, marks } = apparatus;
  const nose = new Vector3(1, 0, 0).transformDirection(rat.matrixWorld);
  return {
    rat: { position: placeOf(rat), ...anglesOf(nose), visible: rat.visible },
    doors: doors.openness(),
    sources: Object.fromEntries(
      sources.children.map((source) => [
        source.name,
        { position: placeOf(source), on: emissionOf(source).visible },
      ]),
    ),
    zones: extentsIn(marks.zones),
    entries: extentsIn(marks.entries),
    camera: {
      name,
      position: placeOf(camera),
      ...anglesOf(camera.getWorldDirection(new Vector3())),
    },
    materials: {
      floor: floor.surface.material.map((material) => material.name),
      walls: walls.body.material.map((material) => material.name),
    },
    overlay: floor.field.visible,
    trail: trail.visible ? trail.geometry.drawRange.count / 6 : 0,
    ...info.memory,
    calls: info.render.calls,
    triangles: info.render.triangles,
  };
}
