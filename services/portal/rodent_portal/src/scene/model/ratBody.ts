import {
  BufferGeometry,
  Color,
  CylinderGeometry,
  Float32BufferAttribute,
  Group,
  LatheGeometry,
  LineBasicMaterial,
  LineSegments,
  MathUtils,
  type Mesh,
  MeshLambertMaterial,
  MeshPhongMaterial,
  type Object3D,
  SphereGeometry,
  SplineCurve,
  Vector3,
} from "three";
import { flat, meshAt } from "./shapes";

const [WHITE, HOOD, PINK] = ["#fbf8f2", "#6b5648", "#eba9a2"];
const SIDES = [-1, 1];
const TAIL = { joints: 9, length: 0.31 };

/** Its girth at each distance along it, from rump to nose. */
// biome-ignore format: a table
const PROFILE = flat([
  [0, -1.75], [0.36, -1.64], [0.68, -1.25], [0.77, -0.75], [0.68, -0.15], [0.53, 0.35],
  [0.47, 0.72], [0.37, 1.08], [0.2, 1.45], [0.1, 1.64], [0, 1.68],
]);

function trunk(): Mesh {
  const shape = new LatheGeometry(new SplineCurve(PROFILE).getPoints(48), 28).rotateZ(-Math.PI / 2);
  const [position, coat] = [shape.getAttribute("position"), [] as number[]];
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [x, y, z] = new Vector3().fromBufferAttribute(position, vertex).toArray();
    const hood = MathUtils.smoothstep(x + 0.25 * y, 0.1, 0.3);
    const stripe = y > 0 ? 1 - MathUtils.smoothstep(Math.abs(z), 0.06, 0.2) : 0;
    coat.push(...new Color(WHITE).lerp(new Color(HOOD), Math.max(hood, stripe)));
    const haunch = Math.exp(-((x + 0.6) ** 2));
    position.setXYZ(vertex, x, 0.9 * y + 0.62 + 0.12 * haunch, z * (1 - 0.12 * haunch));
  }
  shape.setAttribute("color", new Float32BufferAttribute(coat, 3));
  return meshAt(shape, new MeshLambertMaterial({ vertexColors: true }));
}

/** A hooded rat, which shows on pale and dark floors alike. It faces +x, and its radius is 1. */
export function ratBody() {
  const skin = new MeshLambertMaterial({ color: PINK });
  const fur = new MeshLambertMaterial({ color: HOOD });
  const eye = new MeshPhongMaterial({ color: "#0b0b0d", specular: "#ffffff", shininess: 90 });
  const blob = (x: number, y = x, z = x) => new SphereGeometry(1, 14, 10).scale(x, y, z);
  const body = new Group().add(trunk(), meshAt(blob(0.09), skin, 1.67, 0.63));
  const whiskers: Vector3[] = [];
  const feet: Mesh[] = [];
  for (const side of SIDES) {
    const ear = meshAt(blob(0.06, 0.28, 0.24), fur, 0.66, 1.13, 0.37 * side);
    ear.add(meshAt(blob(0.05, 0.22, 0.18), skin, 0.03)).rotation.set(0.5 * side, -0.5 * side, 0.35);
    body.add(ear, meshAt(blob(0.08), eye, 1.15, 0.83, 0.25 * side));
    for (const fan of [-1, 0, 1]) {
      const root = new Vector3(1.5, 0.62, 0.14 * side);
      whiskers.push(root, new Vector3(1.45 + 0.3 * fan, 0.64 + 0.1 * fan, 0.85 * side));
    }
    for (const [x, spread, size] of [
      [0.5, 0.4, 0.22],
      [-0.75, 0.54, 0.34],
    ] as const) {
      const foot = meshAt(blob(size, 0.08, 0.12).translate(x, 0, 0), skin, 0, 0.08, spread * side);
      const leg = new MeshLambertMaterial({ color: x > 0 ? HOOD : WHITE });
      foot.add(meshAt(blob(size, 0.32, 0.6 * size), leg, x - 0.6 * size, 0.3, -0.07 * side));
      feet.push(foot);
    }
  }
  const hair = new LineBasicMaterial({ color: "#b9b2aa" });
  body.add(new LineSegments(new BufferGeometry().setFromPoints(whiskers), hair), ...feet);

  const tail: Object3D[] = [];
  for (let joint = 0; joint < TAIL.joints; joint++) {
    const girth = (at: number) => MathUtils.lerp(0.13, 0.025, at / TAIL.joints);
    const shape = new CylinderGeometry(girth(joint + 1), girth(joint), 1.12 * TAIL.length, 8);
    shape.rotateZ(Math.PI / 2).translate(-TAIL.length / 2, 0, 0);
    const piece = joint ? meshAt(shape, skin, -TAIL.length) : meshAt(shape, skin, -1.65, 0.6);
    piece.rotation.z = [0.6, -0.1, -0.2, -0.2, -0.1][joint] ?? 0;
    (tail.at(-1) ?? body).add(piece);
    tail.push(piece);
  }

  /** Poses it for a point in its stride, in radians. Diagonal feet move together. */
  function stride(phase: number): void {
    feet.forEach((foot, index) => {
      foot.position.x = 0.24 * Math.sin(phase) * (index % 3 ? -1 : 1);
    });
    tail.forEach((piece, joint) => {
      piece.rotation.y = 0.17 * Math.sin(phase / 2 - 0.6 * joint);
    });
  }
  return { body, stride };
}
