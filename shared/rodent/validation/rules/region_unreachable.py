"""A region that the rat can never enter."""

from collections.abc import Iterator

import shapely

from rodent.geometry.relief import SEAM_CM
from rodent.geometry.shapes import region_corners
from rodent.schemas import limits
from rodent.schemas.arena import DOOR_STATE_FIELDS, Shape
from rodent.schemas.diagnostics import Patch, Path
from rodent.validation.access import Access, Opening
from rodent.validation.findings import (
    Code,
    Finding,
    Fix,
    cm,
    put,
    remove,
    tidy,
    unused_id,
    value_at,
)
from rodent.validation.site import Site
from rodent.validation.subject import Subject

CODE = Code(
    "region-unreachable",
    "warning",
    "reachability",
    "No path from the start, wide enough for the rat, leads into a region.",
    "Opens the closed door in the way, or adds a doorway in the wall that seals it. Unsafe.",
)
ENOUGH = 0.5
"""The share of a region's open floor that should be within reach."""


def check(subject: Subject) -> Iterator[Finding]:
    for site, access in subject.accesses.items():
        yield from map(site.named_in, _check(site, access))


def _check(site: Site, access: Access) -> Iterator[Finding]:
    floor = site.plan.floor
    off_the_floor = {zone.region.id for zone in site.plan.zones if floor.disjoint(zone.shape)}
    for path, region in site.regions():
        if region.id in off_the_floor:
            continue  # `outside-arena` says all there is to say
        if not access.open_floor[region.id]:
            message = (
                f"Region '{region.id}' cannot be entered: the rat's centre, which stays "
                f"{site.document.rat.radius:g} cm from walls and edges, fits nowhere in it."
            )
            yield Finding(path, message, (region.id,))
        elif access.reachable_share(region.id) == 0:
            areas = access.open_floor[region.id]
            area = sum(areas.values())
            openings = access.way_into(areas, ENOUGH) or access.way_into(areas, 0)
            trouble = (
                f"Region '{region.id}' ({area:,.0f} cm² of open floor) cannot be reached from the "
                "start"
            )
            yield sealed(site, path, region.id, region, trouble, openings)


def sealed(
    site: Site, path: Path, name: str, place: Shape, trouble: str, openings: list[Opening] | None
) -> Finding:
    """Return a finding that names what is in the way, with the repair that opens it."""
    if not openings:
        return Finding(path, f"{trouble}. {_advice(site, place)}", (name,))
    doors = [opening.door for opening in openings if opening.door]
    walls = list(dict.fromkeys(opening.wall for opening in openings if opening.wall))
    obstacles = [_named("the closed door", doors), _named("wall", walls)]
    actions = [_named("open door", doors), _named("add a doorway in wall", walls)]
    verb = "is" if len(doors + walls) == 1 else "are"
    action = _sentence(" and ".join(filter(None, actions)))
    room = limits.DOORS - len(site.document.doors) >= len(openings) - len(doors)
    return Finding(
        path,
        f"{trouble}: {' and '.join(filter(None, obstacles))} {verb} in the way.",
        (name, *doors, *walls),
        Fix(action, False, _opening_patch(site, openings)) if room else None,
    )


def _advice(site: Site, place: Shape) -> str:
    """Say what to look at where no door or doorway would help."""
    plan = site.plan
    shapes = {zone.region.id: zone.shape for zone in plan.zones}
    raised = [name for name, surface in plan.surfaces.items() if surface.low or surface.high]
    inside = shapely.Polygon(region_corners(place)).point_on_surface()
    beneath = {name for name in raised if shapes[name].intersects(inside)}
    if not beneath:
        return "Clear a way, wider than the rat."
    for bridge in plan.arena.bridges:
        if beneath.isdisjoint([*bridge.deck, *(ramp.region for ramp in bridge.ramps)]):
            continue
        deck = shapely.union_all([shapes[name] for name in bridge.deck])
        for ramp in bridge.ramps:
            if (gap := deck.distance(shapes[ramp.region])) > SEAM_CM:
                return f"Ramp '{ramp.region}' stops {cm(gap)} short of its deck. Make them meet."
            low, high = (deck.distance(shapely.Point(end)) for end in (ramp.low_end, ramp.high_end))
            if low < high:
                return f"Ramp '{ramp.region}' has its low_end at the deck. Swap it with high_end."
    return f"Check that a ramp leads up to it, and that {site.spell('bridges')} lists both."


def _named(noun: str, ids: list[str]) -> str:
    return f"{noun}{'s' * (len(ids) > 1)} {', '.join(map(repr, ids))}" if ids else ""


def _sentence(words: str) -> str:
    return words[0].upper() + words[1:]


def _opening_patch(site: Site, openings: list[Opening]) -> Patch:
    doors = {door.id: (path, door) for path, door, _ in site.doors}
    patch = site.room_for("doors")
    taken = {door.id for door in site.document.doors}
    for name, wall, position, width in openings:
        if name:
            path, door = doors[name]
            written = value_at(site.data, path)
            patch += [remove((*path, field)) for field in DOOR_STATE_FIELDS if field in written]
            patch.append(put((*path, "open"), True))
            later = [event.model_dump() for event in door.events if event.step]
            if len(later) < len(door.events):  # or it would shut again before the first step
                patch.append(put((*path, "events"), later))
        else:
            # Named by its place, so that repairs which share a doorway agree on it.
            x, z = map(tidy, position)
            taken.add(name := unused_id(f"{str(wall)[:70]}_doorway_{x:.0f}_{z:.0f}", taken))
            new = {"id": name, "wall": wall, "position": [x, z], "width": tidy(width)}
            patch.append(put((*site.path, "doors", "-"), new))
    return patch
