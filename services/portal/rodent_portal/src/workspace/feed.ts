import { useThrottledCallback } from "@mantine/hooks";
import { useEffect, useState } from "react";
import { type StoreApi, useStore } from "zustand";
import type { Api, Document } from "@/api/types";
import { arenaId } from "@/document/arenas";
import { listOf } from "@/document/things";
import type { StimulusType } from "@/fields/paint";

/** The world at one step, from a live run or a recording. */
export type Moment = Pick<
  Api["Frame"],
  | "step"
  | "time"
  | "arena"
  | "x"
  | "z"
  | "elevation"
  | "heading"
  | "region"
  | "doors"
  | "sources"
  | "dominant_source"
> & {
  /** In a gap of a track, where nothing is known of the animal. */
  isLost?: boolean;
};

/**
 * The first `count` points are the path so far. The arrays may be longer, and may be filled in
 * place beyond `count`; a path with another past comes in new arrays.
 */
export interface Trail {
  x: Float32Array;
  z: Float32Array;
  elevation: Float32Array;
  count: number;
  /** Where the rat arrived by its last passage or after its last gap, or 0. The trail begins there. */
  first: number;
}

export interface Showing {
  moment: Moment;
  trail: Trail;
}

/** It changes up to 60 times a second, so what draws it subscribes to it outside React. */
export type Feed = StoreApi<Showing>;

export interface Overlay {
  type: StimulusType;
  map: Api["FieldMap"];
}

/** What the 3D scene and the plan that stands in for it are both given. */
export interface StageProps {
  document: Document;
  feed: Feed;
  overlay?: Overlay;
}

const NOWHERE = new Float32Array();

/** A document before its first step. */
export function atTheStart(document: Document): Showing {
  const { rat, stimuli } = document;
  const [x, z] = rat.start;
  const walls = new Set(
    listOf(document, "wall")
      .filter((wall) => wall.enabled)
      .map((wall) => wall.id),
  );
  const doors = listOf(document, "door").filter((door) => door.enabled && walls.has(door.wall));
  return {
    trail: { x: NOWHERE, z: NOWHERE, elevation: NOWHERE, count: 0, first: 0 },
    moment: {
      step: 0,
      time: 0,
      arena: arenaId(document.arena),
      x,
      z,
      elevation: 0,
      heading: rat.heading,
      region: "",
      doors: Object.fromEntries(doors.map((door) => [door.id, door.open])),
      sources: Object.fromEntries(
        stimuli.map(({ id, active, enabled, position }) => [
          id,
          { active: active && enabled, position, exposure: 0 },
        ]),
      ),
      dominant_source: null,
    },
  };
}

/** The id of the arena that the rat is in. */
export const useArenaNow = (feed: Feed): string => useStore(feed, ({ moment }) => moment.arena);

const READABLE_MS = 100;

/** The present moment, no more often than text can be read. The last one always arrives. */
export function useMoment(feed: Feed): Moment {
  const [moment, setMoment] = useState(feed.getState().moment);
  const show = useThrottledCallback(() => setMoment(feed.getState().moment), READABLE_MS);
  useEffect(() => {
    setMoment(feed.getState().moment);
    return feed.subscribe(show);
  }, [feed, show]);
  return moment;
}
