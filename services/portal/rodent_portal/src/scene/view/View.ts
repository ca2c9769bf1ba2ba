import { Scene, Vector2, Vector3, WebGLRenderer } from "three";
import type { Api, Document } from "@/api/types";
import { viewOf } from "@/document/arenas";
import { find, nameOf } from "@/document/things";
import type { Feed, Overlay } from "@/workspace/feed";
import type { Apparatus, Theme } from "../model/Apparatus";
import { type CameraName, useSettings } from "../settings";
import { Labels } from "./Labels";
import { Pacer } from "./Pacer";
import { report } from "./probe";
import { Rig } from "./Rig";
import { type Setting, Stages } from "./Stages";
import { Steering } from "./Steering";

const TIME_TO_RECOVER_MS = 3000;
const MOST_PIXEL_RATIO = 2;
const LABEL_LIFT = 4;

export interface Shown {
  /** By arena. */
  geometries: Map<string, Api["Geometry"]>;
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
  private readonly stages = new Stages();
  private apparatus?: Apparatus;
  /** Where the trail began in the last frame. It begins elsewhere after a jump. */
  private arrival = 0;
  private shown?: Shown;
  private unsubscribe?: () => void;
  private readonly counts = { frames: 0, step: -1, arena: "" };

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
    this.shown = shown;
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
    this.stages.discard();
    renderer.dispose();
    if (!renderer.getContext().isContextLost()) renderer.forceContextLoss();
    renderer.domElement.remove();
    this.labels.element.remove();
  }

  /** Puts an arena on the scene. Undefined until its shapes have come. */
  private stage(
    arena: string,
    { geometries, overlay, theme, ...shown }: Shown,
  ): Apparatus | undefined {
    const [geometry, document] = [geometries.get(arena), viewOf(shown.document, arena)];
    if (!geometry) return undefined;
    const { apparatus, isAltered } = this.stages.prepare(arena, { geometry, document, overlay });
    const isAnother = apparatus !== this.apparatus;
    if (isAnother) {
      this.scene.clear().add(apparatus);
      this.apparatus = apparatus;
    }
    if (isAnother || isAltered) {
      this.rig.frame(arena, apparatus.extremes);
      this.renderer.shadowMap.needsUpdate = true;
      this.label(apparatus, { geometry, document });
    }
    apparatus.light(theme);
    return apparatus;
  }

  private label(apparatus: Apparatus, { geometry, document }: Setting): void {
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
    const { apparatus: before, shown, rig, renderer, size } = this;
    if (!shown || !size.x || !size.y) return false;
    const [showing, settings] = [shown.feed.getState(), useSettings.getState()];
    const apparatus = this.stage(showing.moment.arena, shown);
    if (!apparatus) return false;
    const { rat, walls, doors, sources, trail } = apparatus;
    const hasJumped = apparatus !== before || showing.trail.first !== this.arrival;
    const seconds = shown.reducedMotion || hasJumped ? Infinity : elapsed;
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
    rat.visible = !isRat && !showing.moment.isLost;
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
    this.arrival = showing.trail.first;
    this.counts.arena = showing.moment.arena;
    this.counts.frames++;
    this.counts.step = showing.moment.step;
    return moving.includes(true) || (shifted && seconds !== Infinity);
  }

  private probe() {
    if (!this.apparatus) return null;
    const drawn = report(this.apparatus, this.rig, this.renderer);
    return { ...drawn, ...this.counts, builds: this.stages.builds, atRest: this.pacer.isAtRest };
  }
}
