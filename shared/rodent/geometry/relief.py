"""The height of the floor: raised regions, ramps, and the edges between levels."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from rodent.geometry.shapes import GRID_CM, Box, Floor, segments_of
from rodent.geometry.zones import Zone, first_zone_at
from rodent.schemas import Bridge, Point

SEAM_CM = 0.05
"""Regions this close together meet, so that rounded coordinates leave no crack between them."""
SAME_HEIGHT_CM = 1e-6
END_FACING = 0.5
"""A ramp's border is one of its ends where it lies within 60 degrees of square to the slope."""


class Surface(NamedTuple):
    """Flat floor at the height `low`, or a ramp that rises to `high` along `slope`."""

    low: float
    high: float
    slope: Box | None = None

    def height_on_entering(self, border: Box) -> float | None:
        """Return the height at which a border can be crossed, or None at a ramp's side."""
        if self.slope is None:
            return self.low
        (ux, uz), (vx, vz) = self.slope.axis, border.axis
        if abs(ux * vz - uz * vx) < END_FACING:
            return None
        return self.low if self.slope.offset_along(border.centre) < 0 else self.high


GROUND = Surface(0.0, 0.0)


class Borders(NamedTuple):
    """Where surfaces meet."""

    edges: list[Box]
    """These stop the rat, in both directions."""
    ramp_ends: list[Box]


def find_surfaces(zones: Sequence[Zone], bridges: Sequence[Bridge]) -> dict[str, Surface]:
    """Return, by id, the surface of each region that sets a height of its own."""
    ramp_ids = {ramp.region for bridge in bridges for ramp in bridge.ramps}
    flats = [z for z in zones if z.region.elevation is not None and z.region.id not in ramp_ids]
    heights = [zone.region.elevation or 0.0 for zone in flats]
    surfaces = {z.region.id: Surface(h, h) for z, h in zip(flats, heights, strict=True)}
    by_id = {zone.region.id: zone for zone in zones}

    def height_at(point: Point) -> float:
        (first,) = first_zone_at(flats, np.array([point]))
        return heights[first] if first < len(flats) else 0.0

    for bridge in bridges:
        decks = [by_id[name] for name in bridge.deck]
        for ramp in bridge.ramps:
            slope = Box.around(ramp.low_end, ramp.high_end)
            gaps = shapely.distance([deck.shape for deck in decks], shapely.Point(ramp.high_end))
            deck = decks[int(gaps.round(6).argmin())]
            high = deck.region.elevation
            if high is None:
                inside = deck.shape.point_on_surface()
                high = height_at((inside.x, inside.y))
            low = height_at(slope.at(-slope.half_length - SEAM_CM))
            surfaces[ramp.region] = Surface(low, high, slope)
    return surfaces


def find_borders(zones: Sequence[Zone], surfaces: dict[str, Surface], floor: Floor) -> Borders:
    """Return the borders that cannot be crossed, and those that lead onto a ramp."""
    borders = Borders([], [])
    for piece, height, sides in _meetings(zones, surfaces, floor):
        if height is None:
            borders.edges.append(piece)
        elif any(surfaces[side].slope for side in sides):
            borders.ramp_ends.append(piece)
    return borders


def find_seams(
    zones: Sequence[Zone], surfaces: dict[str, Surface], floor: Floor
) -> Iterator[tuple[Box, str]]:
    """Yield a strip over each raised joint, and the region whose surface fills any crack in it."""
    for piece, height, sides in _meetings(zones, surfaces, floor):
        if height:
            ramps = [side for side in sides if surfaces[side].slope]
            yield piece._replace(half_width=SEAM_CM), (ramps or sides)[0]


def _meetings(
    zones: Sequence[Zone], surfaces: dict[str, Surface], floor: Floor
) -> Iterator[tuple[Box, float | None, list[str]]]:
    """Cut the surfaces' outlines where they meet, and look to either side of each piece.

    Each comes with the height at which it can be crossed, if any, and the regions beside it.
    """
    if not any(surface.low or surface.high for surface in surfaces.values()):
        return
    shaped = [zone for zone in zones if zone.region.id in surfaces]
    pieces = [Box.around(*ends) for ends in segments_of(_cut_outlines(shaped, floor))]
    probes = np.array([piece.at(0, side * SEAM_CM) for piece in pieces for side in (-1, 1)])
    on_floor = shapely.contains_xy(floor, *probes.T).reshape(-1, 2).all(axis=1)
    choices = [*(surfaces[zone.region.id] for zone in shaped), GROUND]
    pairs = first_zone_at(shaped, probes).reshape(-1, 2).tolist()
    for piece, inside, sides in zip(pieces, on_floor, pairs, strict=True):
        if not inside or sides[0] == sides[1]:
            continue
        here, there = (choices[side].height_on_entering(piece) for side in sides)
        level = here is not None and there is not None and abs(here - there) <= SAME_HEIGHT_CM
        names = [shaped[side].region.id for side in sides if side < len(shaped)]
        yield piece, here if level else None, names


def _cut_outlines(zones: Sequence[Zone], floor: Floor) -> shapely.Geometry:
    outlines = np.array(
        [*shapely.get_rings(shapely.get_parts(floor)), *(zone.shape.exterior for zone in zones)],
        object,
    )
    corners = shapely.STRtree(np.asarray(shapely.points(shapely.get_coordinates(outlines))))
    for number, outline in enumerate(outlines):
        # A neighbour's corner that all but touches this outline must cut it too.
        near = corners.geometries[corners.query(outline, "dwithin", SEAM_CM)]
        near = near[shapely.distance(near, shapely.extract_unique_points(outline)) > SEAM_CM]
        if len(near):
            outlines[number] = shapely.snap(outline, shapely.multipoints(near), SEAM_CM)
    return shapely.union_all(outlines, grid_size=GRID_CM)
