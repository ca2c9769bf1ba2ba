import { Box2, type Camera, Vector2, type Vector3 } from "three";
import classes from "../Scene.module.css";

const MOST_SHOWN = 40;
/** Estimated, since measuring the text would lay the page out on each frame. */
const sizeOf = (text: string) => new Vector2(Math.min(6.2 * text.length, 150) + 16, 20);

/** Names over the scene. One that would cover an earlier one, or the rat, is left out. */
export class Labels {
  readonly element = Object.assign(document.createElement("div"), { className: classes.labels });
  private labels: { tag: HTMLElement; at: Vector3; size: Vector2 }[] = [];

  set(names: { text: string; at: Vector3 }[]): void {
    this.labels = names.map(({ text, at }) => {
      const tag = Object.assign(document.createElement("span"), {
        textContent: text,
        hidden: true,
      });
      return { tag, at, size: sizeOf(text) };
    });
    this.element.replaceChildren(...this.labels.map(({ tag }) => tag));
  }

  /** `heightOf` gives the height at which to show a label, or undefined to leave it out. */
  place(
    camera: Camera,
    screen: Vector2,
    rat: Vector3,
    heightOf: (at: Vector3) => number | undefined,
  ): void {
    const onScreen = (point: Vector3) => {
      const { x, y, z } = point.clone().project(camera);
      const isInView = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < 1;
      return isInView ? new Vector2(1 + x, 1 - y).multiply(screen).divideScalar(2) : undefined;
    };
    const ratAt = onScreen(rat);
    const taken = ratAt ? [new Box2(ratAt.clone(), ratAt).expandByScalar(12)] : [];
    for (const { tag, at, size } of this.labels) {
      const height = taken.length < MOST_SHOWN ? heightOf(at) : undefined;
      const centre = height !== undefined && onScreen(at.clone().setY(height));
      const box = centre && new Box2().setFromCenterAndSize(centre, size);
      tag.hidden = !box || taken.some((other) => other.intersectsBox(box));
      if (!box || tag.hidden) continue;
      taken.push(box);
      tag.style.transform = `translate(${Math.round(centre.x)}px, ${Math.round(centre.y)}px)`;
    }
  }
}
