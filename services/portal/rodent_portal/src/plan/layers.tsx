import { memo } from "react";
import type { Api, Document, Source } from "@/api/types";
import { type Kind, nameOf, type Thing } from "@/document/things";
import classes from "./Plan.module.css";
import {
  areaOf,
  boundsOf,
  doorway,
  floorCorners,
  lineEnds,
  regionColour,
  regionCorners,
} from "./shapes";
import { useView } from "./view";

const tagged = (kind: Kind, id: string) => ({ "data-kind": kind, "data-id": id });

/** The thing that an element of these layers draws. */
export function thingDrawnBy(target: EventTarget | null): Thing | undefined {
  const data = (target as Element | null)?.closest<SVGElement>("[data-kind]")?.dataset;
  return data && { kind: data.kind as Kind, id: data.id as string };
}

export function Floor({ arena }: { arena: Api["Arena"] }) {
  return <polygon className={classes.floor} points={floorCorners(arena).join(" ")} />;
}

export const Regions = memo(function Regions({ regions }: { regions: Api["Region"][] }) {
  const shapes = regions.map((region, index) => ({
    region,
    corners: regionCorners(region),
    colour: regionColour(region, index),
  }));
  return shapes
    .sort((a, b) => areaOf(b.corners) - areaOf(a.corners))
    .map(({ region, corners, colour }) => (
      <polygon
        key={region.id}
        {...tagged("region", region.id)}
        className={classes.region}
        points={corners.join(" ")}
        fill={colour}
        stroke={colour}
      />
    ));
});

export const RegionLabels = memo(function RegionLabels({ regions }: { regions: Api["Region"][] }) {
  const { pixel } = useView();
  return regions.map((region) => {
    const { low, high, centre } = boundsOf(regionCorners(region));
    const fits = (high[0] - low[0]) / pixel > 6.5 * nameOf(region).length;
    return (
      fits && (
        <text
          key={region.id}
          className={classes.label}
          x={centre[0]}
          y={Math.min(low[1] + 16 * pixel, centre[1])}
        >
          {nameOf(region)}
        </text>
      )
    );
  });
});

const Wall = memo(function Wall({ wall }: { wall: Api["Wall"] }) {
  return (
    <line
      {...tagged("wall", wall.id)}
      {...lineEnds(wall)}
      className={`${classes.wall} ${wall.enabled ? "" : classes.off}`}
      strokeWidth={wall.thickness}
    />
  );
});

const Door = memo(function Door({ door, wall }: { door: Api["Door"]; wall: Api["Wall"] }) {
  const ends = lineEnds(doorway(door, wall));
  return (
    <g
      {...tagged("door", door.id)}
      data-open={door.open}
      className={door.enabled ? undefined : classes.off}
    >
      <line {...ends} stroke="var(--floor)" strokeWidth={wall.thickness * 1.1} />
      <line
        {...ends}
        stroke="var(--door)"
        strokeWidth={wall.thickness * (door.open ? 0.3 : 1)}
        strokeDasharray={door.open ? wall.thickness / 2 : undefined}
      />
    </g>
  );
});

export const Walls = memo(function Walls({ arena }: { arena: Api["Arena"] }) {
  const walls = new Map(arena.walls.map((wall) => [wall.id, wall]));
  return (
    <>
      <polygon className={classes.boundary} points={floorCorners(arena).join(" ")} />
      {arena.walls.map((wall) => (
        <Wall key={wall.id} wall={wall} />
      ))}
      {arena.doors.map((door) => {
        const wall = walls.get(door.wall);
        return wall && <Door key={door.id} door={door} wall={wall} />;
      })}
    </>
  );
});

export const Sources = memo(function Sources({ sources }: { sources: Source[] }) {
  const { pixel } = useView();
  return sources.map(({ id, type, position: [x, z], enabled }) => (
    <circle
      key={id}
      {...tagged("source", id)}
      className={`${classes.marker} ${enabled ? "" : classes.off}`}
      cx={x}
      cy={z}
      r={8 * pixel}
      fill={`var(--${type})`}
    />
  ));
});

export function Rat({ rat }: { rat: Pick<Api["Rat"], "start" | "heading" | "radius"> }) {
  const size = Math.max(rat.radius, 6 * useView().pixel);
  return (
    <path
      {...tagged("rat", "rat")}
      className={classes.marker}
      transform={`translate(${rat.start}) rotate(${rat.heading}) scale(${size})`}
      d="M1.6 0 .62 .78A1 1 0 1 1 .62 -.78Z"
      fill="var(--mantine-color-anchor)"
    />
  );
}

interface ArenaProps {
  document: Document;
  /** Drawn on the floor, under the walls: a grid, a field, a path. */
  children?: React.ReactNode;
  labels?: boolean;
}

/** A document as it is written. What the engine makes of it comes from the server. */
export function Arena({ document: { arena, stimuli, rat }, children, labels = true }: ArenaProps) {
  return (
    <>
      <Floor arena={arena} />
      <Regions regions={arena.regions} />
      {children}
      <Walls arena={arena} />
      {labels && <RegionLabels regions={arena.regions} />}
      <Sources sources={stimuli} />
      <Rat rat={rat} />
    </>
  );
}
