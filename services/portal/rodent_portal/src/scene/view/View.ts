import { Scene, Vector2, Vector3, WebGLRenderer } from "three";
import type { Api, Document } from "@/api/types";
import { find, nameOf } from "@/document/things";
import type { Feed, Overlay } from "@/workspace/feed";
import { Apparatus, structureOf, type Theme } from "../model/Apparatus";
import { type CameraName, useSettings } from "../settings";
import { Labels } from "./Labels";
import { Pacer } from "./Pacer";
import { report } from "./probe";
import { Rig } from "./Rig";
import { Steering } from "./Steering";

const TIME_TO_RECOVER_MS = 3000;
const MOST_PIXEL_RATIO = 2;
const LABEL_LIFT = 4;

export interface Shown {
  geometry: Api["Geometry"];
  document: Document;
  feed: Feed;
  overlay?: Overlay;
  camera: CameraName;
  theme: Theme;
  reducedMotion: boolean;
}

/** Owns a canvas in `host`, and all that is drawn on it. */
export class View {
  private readonly scene = new Scene();
  private readonly rig = new Rig();
  private readonly labels = new Labels();
  private readonly pacer = new Pacer((seconds, detail) => this.draw(seconds, detail));
  private readonly closing = new AbortController();
  private readonly steering: Steering;
  private readonly size = new Vector2();
  private built?: { apparatus: Apparatus; structure: string; isNew: boolean };
  private shown?: Shown;
  private unsubscribe?: () => void;
  private readonly counts = { builds: 0, frames: 0, step: -1 };

  /** Undefined without WebGL. The context is asked for here, since three.js would log an error. */
  static open(host: HTMLElement, onLost: () => void): View | undefined {
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("webgl2", { antialias: true });
    return context
      ? new View(host, new WebGLRenderer({ canvas, context, alpha: true }), onLost)
      : undefined;
  }

  private constructor(
    host: HTMLElement,
    private readonly renderer: WebGLRenderer,
    onLost: () => void,
  ) {
    const [canvas, { signal }] = [renderer.domElement, this.closing];
    Object.assign(renderer.shadowMap, { enabled: true, autoUpdate: false });
    // Asking makes the page wait for each shader in turn, and all of them are three.js's own.
    renderer.debug.checkShaderErrors = false;
    Object.assign(canvas, { tabIndex: 0, role: "application", ariaLabel: "The run in 3D" });
    canvas.setAttribute("aria-description", "Press the question mark for the keys.");
    Object.defineProperty(canvas, "drawn", { get: () => this.probe() });
    host.append(canvas, this.labels.element);
    this.steering = new Steering(canvas, this.rig, this.pacer.request, signal);

    const resizing = new ResizeObserver(() => {
      this.size.set(host.clientWidth, host.clientHeight);
      this.pacer.request();
    });
    resizing.observe(host);
    let givingUp = 0;
    const lose = () => {
      givingUp = window.setTimeout(onLost, TIME_TO_RECOVER_MS);
    };
    const recover = () => {
      clearTimeout(givingUp);
      renderer.shadowMap.needsUpdate = true;
      this.pacer.request();
    };
    canvas.addEventListener("webglcontextlost", lose, { signal });
    canvas.addEventListener("webglcontextrestored", recover, { signal });
    signal.addEventListener("abort", useSettings.subscribe(this.pacer.request));
    signal.addEventListener("abort", () => {
      clearTimeout(givingUp);
      resizing.disconnect();
    });
  }

  show(shown: Shown): void {
    const before = this.shown;
    this.shown = shown;
    const isSame = shown.geometry === before?.geometry && shown.document === before.document;
    if (!isSame || !shown.overlay !== !before.overlay) this.build(shown);
    if (shown.overlay?.map !== before?.overlay?.map || this.built?.isNew) {
      this.built?.apparatus.floor.showField(shown.overlay);
    }
    this.built?.apparatus.light(shown.theme);
    this.rig.name = shown.camera;
    this.unsubscribe?.();
    this.unsubscribe = shown.feed.subscribe(this.pacer.request);
    this.pacer.request();
  }

  resetCamera(): void {
    this.rig.reset();
    this.pacer.request();
  }

  close(): void {
    const { renderer } = this;
    this.closing.abort();
    this.unsubscribe?.();
    this.pacer.stop();
    this.built?.apparatus.discard();
    renderer.dispose();
    if (!renderer.getContext().isContextLost()) renderer.forceContextLoss();
    renderer.domElement.remove();
    this.labels.element.remove();
  }

  private build({ geometry, document, overlay }: Shown): void {
    const structure = structureOf(geometry, document);
    if (this.built?.structure !== structure) {
      this.built?.apparatus.discard();
      this.built = { apparatus: new Apparatus(geometry, document), structure, isNew: true };
      this.scene.add(this.built.apparatus);
      this.rig.frame(this.built.apparatus.extremes);
      this.counts.builds++;
    }
    const { apparatus } = this.built;
    apparatus.dress(geometry, document, Boolean(overlay));
    this.renderer.shadowMap.needsUpdate = true;
    this.labels.set(
      geometry.regions.flatMap(({ id, middle }) => {
        const region = find(document, "region", id);
        if (!region || !middle) return [];
        const [x, z] = middle;
        return [
          {
            text: nameOf(region),
            at: new Vector3(x, apparatus.floor.heightAt(x, z) + LABEL_LIFT, z),
          },
        ];
      }),
    );
  }

  /** Returns whether anything is still moving. */
  private draw(elapsed: number, detail: number): boolean {
    const { built, shown, rig, renderer, size } = this;
    if (!built || !shown || !size.x || !size.y) return false;
    const { rat, walls, doors, sources, trail } = built.apparatus;
    const [showing, settings] = [shown.feed.getState(), useSettings.getState()];
    const seconds = shown.reducedMotion || built.isNew ? Infinity : elapsed;
    const [eye, isRat] = [rig.camera.position, rig.name === "Eyes"];
    rig.camera.aspect = size.x / size.y;
    const moving = [
      this.steering.advance(elapsed),
      rat.advance(seconds, showing.moment),
      rig.advance(seconds, rat, shown.document.rat.eye_height),
    ];
    const sight = isRat ? undefined : { eye, rat: rat.position, margin: 2 * rat.radius };
    const shifted = [
      walls.advance(isRat ? Infinity : seconds, sight),
      doors.advance(seconds, showing.moment.doors, sight),
    ].includes(true);
    sources.show(showing.moment.sources);
    rat.visible = !isRat;
    const range = eye.distanceTo(rat.position);
    rat.markFrom(range);
    trail.visible = settings.trail;
    if (trail.visible) trail.show(showing.trail, rat.position, 0.2 + range / 600);

    const ratio = detail * Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    if (ratio !== renderer.getPixelRatio() || !renderer.getSize(new Vector2()).equals(size)) {
      renderer.setDrawingBufferSize(size.x, size.y, ratio);
    }
    renderer.shadowMap.needsUpdate ||= shifted;
    renderer.render(this.scene, rig.camera);
    this.labels.place(rig.camera, size, rat.position, (at) => {
      if (!settings.labels) return undefined;
      // From above, a label floats up until it clears the walls; from among them, they hide it.
      const clear = walls.heightToClear(eye, at);
      return rig.rides && clear > at.y ? undefined : Math.max(at.y, clear + LABEL_LIFT);
    });
    built.isNew = false;
    this.counts.frames++;
    this.counts.step = showing.moment.step;
    return moving.includes(true) || (shifted && seconds !== Infinity);
  }

  private probe() {
    if (!this.built || this.built.isNew) return null;
    const drawn = report(this.built.apparatus, this.rig, this.renderer);
    return { ...drawn, ...this.counts, atRest: this.pacer.isAtRest };
  }
}
