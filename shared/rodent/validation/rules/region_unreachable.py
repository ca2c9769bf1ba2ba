"""A region that the rat can never enter."""

from collections.abc import Iterator

from rodent.schemas import Region
from rodent.schemas.diagnostics import Patch, Path
from rodent.validation.access import Opening
from rodent.validation.findings import Code, Finding, Fix, put, remove, tidy, unused_id, value_at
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
    access = subject.access
    if access is None:
        return
    for path, region in subject.regions():
        if not access.open_floor[region.id]:
            message = (
                f"Region '{region.id}' cannot be entered: the rat's centre, which stays "
                f"{subject.document.rat.radius:g} cm from walls and edges, fits nowhere in it."
            )
            yield Finding(path, message, (region.id,))
        elif access.reachable_share(region.id) == 0:
            area = sum(access.open_floor[region.id].values())
            openings = access.way_into(region.id, ENOUGH) or access.way_into(region.id, 0)
            trouble = f"Region '{region.id}' ({area:,.0f} cm² of open floor) cannot be reached from the start"
            yield sealed(subject, path, region, trouble, openings)


def sealed(
    subject: Subject, path: Path, region: Region, trouble: str, openings: list[Opening] | None
) -> Finding:
    """Return a finding that names what is in the way, with the repair that opens it."""
    if not openings:
        raised = region.id in subject.plan.bridge_regions or region.elevation
        advice = (
            "Check that a ramp leads up to it." if raised else "Clear a way, wider than the rat."
        )
        return Finding(path, f"{trouble}. {advice}", (region.id,))
    doors = [opening.door for opening in openings if opening.door]
    walls = list(dict.fromkeys(opening.wall for opening in openings if opening.wall))
    obstacles = [_named("the closed door", doors), _named("wall", walls)]
    actions = [_named("open door", doors), _named("add a doorway in wall", walls)]
    verb = "is" if len(doors + walls) == 1 else "are"
    return Finding(
        path,
        f"{trouble}: {' and '.join(filter(None, obstacles))} {verb} in the way.",
        (region.id, *doors, *walls),
        Fix(
            _sentence(" and ".join(filter(None, actions))), False, _opening_patch(subject, openings)
        ),
    )


def _named(noun: str, ids: list[str]) -> str:
    return f"{noun}{'s' * (len(ids) > 1)} {', '.join(map(repr, ids))}" if ids else ""


def _sentence(words: str) -> str:
    return words[0].upper() + words[1:]


def _opening_patch(subject: Subject, openings: list[Opening]) -> Patch:
    paths = {door.id: path for path, door, _ in subject.doors()}
    patch, new_doors = Patch(), dict[str, object]()
    for door, wall, position, width in openings:
        if door:
            spelled = value_at(subject.data, paths[door]).keys() & {"state", "default_state"}
            patch += [remove((*paths[door], name)) for name in sorted(spelled)]
            patch.append(put((*paths[door], "open"), True))
        else:
            name = unused_id(f"{wall}_doorway", paths.keys() | new_doors.keys())
            where = [*map(tidy, position)]
            new_doors[name] = {"id": name, "wall": wall, "position": where, "width": tidy(width)}
    if new_doors and "doors" not in subject.data["arena"]:
        return [*patch, put(("arena", "doors"), list(new_doors.values()))]
    return patch + [put(("arena", "doors", "-"), door) for door in new_doors.values()]
