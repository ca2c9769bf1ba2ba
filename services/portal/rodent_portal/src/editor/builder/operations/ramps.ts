import type { Api, Document, Point } from "@/api/types";
import { newId } from "@/document/sheets";
import {
  angleOf,
  boundsOf,
  cornersAround,
  distanceTo,
  encloses,
  floorCorners,
  type Line,
  lengthOf,
  pointAlong,
  pointFrom,
  regionCorners,
  sidesOf,
  turned,
} from "@/plan/shapes";
import { addRegion, type Reference, withBridgeOver } from "./adding";
import { least, type Outcome, rectAround, rectAt, tidied, tidyAngle, withArena } from "./measures";

const USUAL = { length: 25, width: 15 };

/** A side of a deck, running so that the floor beside the deck is on its right. */
interface Landing extends Line {
  deck: string;
}

interface Slope extends Line {
  deck: string;
  width: number;
}

export function decksOf({ regions, bridges }: Api["Arena"]): Api["Region"][] {
  const decks = new Set(bridges.flatMap((bridge) => bridge.deck));
  const ramps = new Set(bridges.flatMap((bridge) => bridge.ramps.map((ramp) => ramp.region)));
  return regions.filter(({ id, elevation }) => !ramps.has(id) && (decks.has(id) || elevation));
}

function landingsOf(deck: Api["Region"]): Landing[] {
  const { circle } = deck;
  // A ramp's top is straight, so it meets a round deck along a chord.
  const corners = circle
    ? [0, 1, 2, 3, 4, 5, 6, 7].map((n) =>
        pointFrom([circle[0], circle[1]], circle[2], 45 * n + 22.5),
      )
    : regionCorners(deck);
  return sidesOf(corners).map(({ start, end }) => {
    const right = pointFrom(pointAlong({ start, end }, 0.5), 0.01, angleOf({ start, end }) + 90);
    return encloses(corners, right)
      ? { deck: deck.id, start: end, end: start }
      : { deck: deck.id, start, end };
  });
}

/** How far a point lies along a landing, and how far out from it. */
function beside(landing: Landing, point: Point): Point {
  const [x, z] = turned(point, landing.start, -angleOf(landing));
  return [x - landing.start[0], z - landing.start[1]];
}

function slopeTo(landing: Landing, along: number, width: number, length: number): Slope {
  const side = lengthOf(landing);
  const fitted = Math.min(width, side);
  const middle = Math.min(Math.max(along, fitted / 2), side - fitted / 2);
  const end = pointAlong(landing, middle / side);
  const start = pointFrom(end, length, angleOf(landing) + 90);
  return { deck: landing.deck, start, end, width: fitted };
}

/** The ramp that reaches from the nearest deck to the far side of what was drawn. */
export function slopeThrough({ arena, rat }: Document, from: Point, to: Point): Slope | undefined {
  const { centre } = boundsOf([from, to]);
  const facing = decksOf(arena)
    .flatMap(landingsOf)
    .filter((landing) => beside(landing, centre)[1] > 0);
  const aslant = (landing: Landing) => 2 * distanceTo(landing, centre) - beside(landing, centre)[1];
  const landing = least(facing, aslant);
  if (!landing) return undefined;
  const drawn: Point[] = [from, to, [from[0], to[1]], [to[0], from[1]]];
  const { low, high } = boundsOf(drawn.map((corner) => beside(landing, corner)));
  const [first, last] = [Math.max(low[0], 0), Math.min(high[0], lengthOf(landing))];
  const walkable = (size: number, usual: number) =>
    size > 2 * rat.radius + 1 ? size : Math.max(usual, 3 * rat.radius);
  const width = walkable(last - first, USUAL.width);
  return slopeTo(landing, (first + last) / 2, width, walkable(high[1], USUAL.length));
}

/** A ramp at the shortest side of the deck that has clear floor before it. */
export function usualSlope({ arena, rat }: Document, deck: Api["Region"]): Slope | undefined {
  const taken = arena.regions.filter(({ kind, elevation }) => kind === "ramp" || elevation);
  const width = Math.max(USUAL.width, 3 * rat.radius);
  const outFrom = (landing: Landing, length: number) =>
    slopeTo(landing, lengthOf(landing) / 2, width, length);
  const isClear = (landing: Landing) =>
    [USUAL.length / 2, USUAL.length + 2 * rat.radius + 1].every((length) => {
      const { start } = outFrom(landing, length);
      const blocked = taken.some((region) => encloses(regionCorners(region), start));
      return encloses(floorCorners(arena), start) && !blocked;
    });
  const landing = least(landingsOf(deck).filter(isClear), lengthOf);
  return landing && outFrom(landing, USUAL.length);
}

export function addRamp(reference: Reference, document: Document, slope: Slope): Outcome {
  const id = newId(document, "region", "ramp");
  const rotation = tidyAngle(angleOf(slope));
  const shape =
    rotation % 90 === 0
      ? { rect: rectAround(cornersAround(slope, slope.width)) }
      : { rect: rectAt(pointAlong(slope, 0.5), lengthOf(slope), slope.width), rotation };
  const holdsDeck = (bridge: Api["Bridge"]) => bridge.deck.includes(slope.deck);
  const bridged = document.arena.bridges.some(holdsDeck)
    ? document
    : withBridgeOver(reference, document, slope.deck);
  const added = addRegion(reference, bridged, { ...shape, kind: "ramp" }, id);
  const joined = bridged.arena.bridges.find(holdsDeck);
  const ramp = { region: id, low_end: tidied(slope.start), high_end: tidied(slope.end) };
  const bridges = bridged.arena.bridges.map((bridge) =>
    bridge === joined ? { ...bridge, ramps: [...bridge.ramps, ramp] } : bridge,
  );
  return { ...added, document: withArena(added.document, { bridges }) };
}
