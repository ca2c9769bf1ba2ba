import type { Api, Document } from "@/api/types";
import type { Overlay } from "@/workspace/feed";
import { Apparatus, structureOf } from "../model/Apparatus";

/** One arena's shapes, and that arena as a document of its own. */
export interface Setting {
  geometry: Api["Geometry"];
  document: Document;
  overlay?: Overlay;
}

interface Stage extends Setting {
  apparatus: Apparatus;
  structure: string;
}

/** An apparatus for each arena that the rat has been in, so that going back builds nothing. */
export class Stages {
  builds = 0;
  private readonly kept = new Map<string, Stage>();

  /** Brings an arena up to date. It is called for each frame, and does only what has changed. */
  prepare(arena: string, { geometry, document, overlay: latest }: Setting) {
    const before = this.kept.get(arena);
    const overlay = latest?.map.arena === arena ? latest : undefined;
    const isSame = geometry === before?.geometry && document === before.document;
    const structure = isSame ? before.structure : structureOf(geometry, document);
    const isNew = structure !== before?.structure;
    if (isNew) {
      before?.apparatus.discard();
      this.builds++;
    }
    const apparatus = isNew ? new Apparatus(geometry, document) : before.apparatus;
    const isAltered = !isSame || !overlay !== !before.overlay;
    if (isAltered) apparatus.dress(geometry, document, Boolean(overlay));
    if (isNew || overlay?.map !== before.overlay?.map) apparatus.floor.showField(overlay);
    this.kept.set(arena, { geometry, document, overlay, apparatus, structure });
    return { apparatus, isAltered };
  }

  discard(): void {
    for (const { apparatus } of this.kept.values()) apparatus.discard();
    this.kept.clear();
  }
}
