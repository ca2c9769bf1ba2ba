import { memo, type ReactNode, useId } from "react";
import type { Api, Document } from "@/api/types";
import { arenaId, viewOf } from "@/document/arenas";
import { placeLabels } from "./labels";
import { Rat, Sources } from "./markers";
import classes from "./Plan.module.css";
import {
  angleOf,
  areaOf,
  doorway,
  floorCorners,
  lengthOf,
  lineEnds,
  pointAlong,
  regionColour,
  regionCorners,
} from "./shapes";
import { tagged } from "./tags";
import { EntryPoints, Triggers, triggerBadges } from "./triggers";
import { useView } from "./view";

export { Rat, Sources } from "./markers";
export { thingDrawnBy } from "./tags";

const THINNEST_PIXELS = 1.5;

export function Floor({ arena }: { arena: Api["Arena"] }) {
  return <polygon className={classes.floor} points={floorCorners(arena).join(" ")} />;
}

/** A raised region casts a shadow, and a covered one is hatched. */
export const Regions = memo(function Regions({ regions }: { regions: Api["Region"][] }) {
  const { pixel } = useView();
  const hatch = useId();
  const shapes = regions
    .map((region, index) => ({
      region,
      corners: regionCorners(region),
      colour: regionColour(region, index),
    }))
    .sort((a, b) => areaOf(b.corners) - areaOf(a.corners));
  return (
    <>
      <pattern
        id={hatch}
        width={7}
        height={7}
        patternUnits="userSpaceOnUse"
        patternTransform={`scale(${pixel}) rotate(45)`}
      >
        <path className={classes.hatch} d="M3 0V7" />
      </pattern>
      {shapes.map(({ region, corners, colour }) => {
        const points = corners.join(" ");
        const isRaised = Boolean(region.elevation);
        return (
          <g key={region.id} {...tagged("region", region.id)}>
            {isRaised && (
              <>
                <polygon
                  className={classes.shadow}
                  points={points}
                  transform={`translate(${3 * pixel} ${4 * pixel})`}
                />
                <polygon className={classes.floor} points={points} />
              </>
            )}
            <polygon
              className={classes.region}
              data-raised={isRaised || undefined}
              points={points}
              fill={colour}
              stroke={colour}
            />
            {(region.covered ?? region.kind === "shelter") && (
              <polygon points={points} fill={`url(#${hatch})`} />
            )}
          </g>
        );
      })}
    </>
  );
});

/** Each ramp's arrow points uphill. */
const Slopes = memo(function Slopes({ bridges }: { bridges: Api["Bridge"][] }) {
  const { pixel } = useView();
  return bridges
    .flatMap((bridge) => bridge.ramps)
    .map(({ region, low_end: start, high_end: end }) => {
      const half = 0.36 * lengthOf({ start, end });
      const head = Math.min(6 * pixel, half / 2);
      return (
        <path
          key={`${region} ${start}`}
          className={classes.slope}
          strokeWidth={1.5 * pixel}
          transform={`translate(${pointAlong({ start, end }, 0.5)}) rotate(${angleOf({ start, end })})`}
          d={`M${-half} 0H${half}m${-head} ${-0.7 * head}L${half} 0l${-head} ${0.7 * head}`}
        />
      );
    });
});

function RegionLabels({ document, hasRat }: { document: Document; hasRat: boolean }) {
  const { pixel } = useView();
  const { arena, stimuli, rat } = document;
  const markers = [
    ...(hasRat ? [rat.start] : []),
    ...[...stimuli, ...(arena.entry_points ?? [])].map(({ position }) => position),
    ...triggerBadges(document, pixel).map(({ at }) => at),
  ];
  return placeLabels(arena, markers, pixel).map(({ id, text, at, upright }) => (
    <text
      key={id}
      className={classes.label}
      transform={`translate(${at}) scale(${pixel}) rotate(${upright ? 0 : -90})`}
    >
      {text}
    </text>
  ));
}

interface WallProps {
  wall: Api["Wall"];
  /** The arena's, for a wall that has none of its own. */
  height: number;
  material: string;
  pixel: number;
}

const Wall = memo(function Wall({ wall, height, material, pixel }: WallProps) {
  const isEdge = (wall.height ?? height) === 0;
  return (
    <line
      {...tagged("wall", wall.id)}
      {...lineEnds(wall)}
      className={`${classes.wall} ${wall.enabled ? "" : classes.off}`}
      data-material={wall.material ?? material}
      strokeWidth={isEdge ? 2 * pixel : Math.max(wall.thickness, THINNEST_PIXELS * pixel)}
      strokeDasharray={isEdge ? `${6 * pixel} ${4 * pixel}` : undefined}
    />
  );
});

const Door = memo(function Door({ door, wall }: { door: Api["Door"]; wall: Api["Wall"] }) {
  const { pixel } = useView();
  const gap = doorway(door, wall);
  const [length, side] = [lengthOf(gap), Math.max(wall.thickness / 2, 1.5 * pixel)];
  const jamb = side + 1.5 * pixel;
  return (
    <g
      {...tagged("door", door.id)}
      data-open={door.open}
      className={door.enabled ? undefined : classes.off}
      transform={`translate(${gap.start}) rotate(${angleOf(wall)})`}
      stroke="var(--door)"
    >
      <path
        d={`M0 0H${length}`}
        stroke={door.open ? "var(--floor)" : undefined}
        strokeWidth={2 * side + pixel}
      />
      <path d={`M0 0H${length}`} strokeWidth={1.5 * pixel} strokeDasharray={3 * pixel} />
      <path d={`M0 ${-jamb}V${jamb}M${length} ${-jamb}V${jamb}`} strokeWidth={2 * pixel} />
    </g>
  );
});

/** An open edge, which has no height, is dashed. */
export const Walls = memo(function Walls({ arena }: { arena: Api["Arena"] }) {
  const { pixel } = useView();
  const walls = new Map(arena.walls.map((wall) => [wall.id, wall]));
  return (
    <>
      <polygon
        className={classes.boundary}
        data-open={arena.wall_height === 0 || undefined}
        points={floorCorners(arena).join(" ")}
      />
      {arena.walls.map((wall) => (
        <Wall
          key={wall.id}
          wall={wall}
          height={arena.wall_height}
          material={arena.wall_material}
          pixel={pixel}
        />
      ))}
      {arena.doors.map((door) => {
        const wall = walls.get(door.wall);
        return wall && <Door key={door.id} door={door} wall={wall} />;
      })}
    </>
  );
});

interface ArenaProps {
  document: Document;
  /** Drawn on the floor, under the walls: a grid, a field, a path. */
  children?: ReactNode;
  labels?: boolean;
  /** In place of the document's, for a rat that has left its start. Null if it is elsewhere. */
  rat?: Document["rat"] | null;
}

/** A document's first arena as it is written. What the engine makes of it comes from the server. */
export function Arena({ document, children, labels = true, rat = document.rat }: ArenaProps) {
  const view = viewOf(document, arenaId(document.arena));
  const { arena, stimuli } = view;
  return (
    <>
      <Floor arena={arena} />
      <Regions regions={arena.regions} />
      {children}
      <Slopes bridges={arena.bridges} />
      <Walls arena={arena} />
      <Triggers document={view} labels={labels} />
      {labels && <RegionLabels document={view} hasRat={rat !== null} />}
      <EntryPoints entries={arena.entry_points} />
      <Sources sources={stimuli} />
      {rat && <Rat rat={rat} />}
    </>
  );
}
