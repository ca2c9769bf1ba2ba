import {
  BoxGeometry,
  BufferGeometry,
  CylinderGeometry,
  DoubleSide,
  Group,
  Line,
  LineDashedMaterial,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  PlaneGeometry,
  RingGeometry,
  SphereGeometry,
  type Texture,
  TorusGeometry,
  Vector3,
} from "three";
import type { Source } from "@/api/types";
import type { Moment } from "@/workspace/feed";
import type { HeightAt } from "./fittings";
import { meshAt, ON_THE_FLOOR } from "./shapes";
import { softSpot } from "./textures";

const LEVEL = -Math.PI / 2;
const matt = (color: string) => new MeshLambertMaterial({ color, side: DoubleSide });
const glowing = (color: string, opacity = 1) =>
  new MeshBasicMaterial({ color, opacity, transparent: opacity < 1, depthWrite: opacity === 1 });

/** What is always there, and what shows only while the source is on. */
type Parts = [Object3D[], Object3D[]];

function floorLamp(): Parts {
  const bulb = (radius: number) => new SphereGeometry(radius, 20, 14);
  return [
    [
      meshAt(new CylinderGeometry(1.9, 2.3, 0.8, 24), matt("#39434b"), 0, 0.4),
      meshAt(new CylinderGeometry(0.8, 0.6, 3, 16), matt("#b99a55"), 0, 2),
      meshAt(bulb(1.9), matt("#b9bec2"), 0, 4.8),
    ],
    [meshAt(bulb(2), glowing("#ffe9a3"), 0, 4.8), meshAt(bulb(3), glowing("#ffc93c", 0.3), 0, 4.8)],
  ];
}

/** It hangs at its true height, often out of view, so a plumb line leads to it. */
function overheadLamp(height: number, colour: string): Parts {
  const plumb = new Line(
    new BufferGeometry().setFromPoints([new Vector3(), new Vector3(0, height, 0)]),
    new LineDashedMaterial({
      color: colour,
      dashSize: 1,
      gapSize: 1.5,
      transparent: true,
      opacity: 0.55,
    }),
  ).computeLineDistances();
  return [
    [
      meshAt(new CylinderGeometry(1.2, 5, 3.6, 28, 1, true), matt("#56636e"), 0, height + 1.8),
      meshAt(new CylinderGeometry(1.25, 1.25, 2, 16), matt("#b99a55"), 0, height + 4.4),
      meshAt(new CylinderGeometry(0.12, 0.12, 12, 6), matt("#56636e"), 0, height + 11),
    ],
    [
      plumb,
      meshAt(new SphereGeometry(2.2, 20, 14), glowing("#ffe9a3"), 0, height),
      meshAt(new CylinderGeometry(4.9, 9, 6, 28, 1, true), glowing("#ffd66b", 0.22), 0, height - 3),
      new Mesh(
        new RingGeometry(1.1, 1.5, 28).rotateX(LEVEL),
        new MeshBasicMaterial({ ...ON_THE_FLOOR, color: colour }),
      ),
    ],
  ];
}

function speaker(colour: string): Parts {
  const ring = (radius: number, tube: number) =>
    new TorusGeometry(radius, tube, 6, 40).rotateX(LEVEL);
  return [
    [
      meshAt(new BoxGeometry(4.6, 3.6, 4.6), matt("#2d353c"), 0, 1.8),
      meshAt(ring(1.7, 0.25), matt(colour), 0, 3.6),
      meshAt(new SphereGeometry(0.8, 14, 10), matt("#aab4bc"), 0, 3.5),
    ],
    [1, 2, 3].map((wave) =>
      meshAt(ring(1.6 + 1.3 * wave, 0.16), glowing(colour, 1 - 0.22 * wave), 0, 3.8 + 1.2 * wave),
    ),
  ];
}

function scentDish(colour: string): Parts {
  return [
    [
      meshAt(new CylinderGeometry(2.9, 2.3, 1.5, 24, 1, true), matt("#f2f4f5"), 0, 0.75),
      meshAt(new CylinderGeometry(2.6, 2.3, 0.9, 24), matt(colour), 0, 0.5),
    ],
    [1, 2, 3, 4, 5].map((puff) => {
      const [shape, turn] = [new SphereGeometry(0.5 + 0.2 * puff, 14, 10), 2.3 * puff];
      const haze = glowing(colour, 0.62 - 0.09 * puff);
      return meshAt(shape, haze, Math.cos(turn), 0.8 + 1.6 * puff, Math.sin(turn));
    }),
  ];
}

function build(source: Source, spot: Texture): Group {
  const color = getComputedStyle(document.documentElement).getPropertyValue(`--${source.type}`);
  const isOverhead = source.type === "light" && source.mount === "overhead";
  const [always, whileOn] = isOverhead
    ? overheadLamp(source.height, color)
    : { light: floorLamp, sound: speaker, odour: scentDish }[source.type](color);
  const on = new Group().add(...whileOn);
  if (!isOverhead) {
    const glow = new MeshBasicMaterial({ ...ON_THE_FLOOR, color, map: spot, opacity: 0.5 });
    on.add(new Mesh(new PlaneGeometry(18, 18).rotateX(LEVEL), glow));
  }
  const group = new Group().add(...always, on);
  group.name = source.id;
  group.userData.isOverhead = isOverhead;
  return group;
}

/** A child for each source, named by its id. */
export class Sources extends Group {
  constructor(
    sources: Source[],
    private readonly heightAt: HeightAt,
  ) {
    super();
    const spot = softSpot();
    for (const source of sources) this.add(build(source, spot));
  }

  show(states: Moment["sources"]): void {
    for (const source of this.children) {
      const state = states[source.name];
      source.visible = Boolean(state);
      if (!state) continue;
      const [x, z] = state.position;
      source.position.set(x, source.userData.isOverhead ? 0 : this.heightAt(x, z), z);
      emissionOf(source).visible = state.active;
    }
  }
}

/** The part of a source that shows while it is on. */
export const emissionOf = (source: Object3D): Object3D => source.children.at(-1) as Object3D;
