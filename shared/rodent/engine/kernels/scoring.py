"""Read-outs, from the footprints of simulated rats and of real ones alike.

Times and distances are whole numbers of small units. Sums are then exact, so they do not depend on
how a path is cut into pieces, and time bins add up to the whole.
"""

from typing import NamedTuple

from rodent.engine.kernels.boxes import cell_at, squared_distance
from rodent.engine.kernels.compiling import entry, inline
from rodent.engine.kernels.world_layout import NONE, Array, Grid, Record, record

TICKS_A_SECOND = 1_000_000_000
UNITS_A_CM = 10_000_000

TIME, DISTANCE, NEAR_WALLS, IMMOBILITY, ENTRIES, LATENCY, FIRST_CHOICE = range(7)
ALL, ALTERNATIONS, TRIPLETS, RETURNS, REPEATS, DIFFERENT = range(7, 13)
WITHIN, RIVAL, STOPS = 1, 2, 4
"""The bits of a region's role in a measure."""

MEASURE = record(("i8", "kind most_entries least_ticks"), ("f8", "within"), ("?", "count_start"))
WALL_CELL = record(("u4", "first last"), ("?", "is_near"))  # all over, or it lists what may be
NOTE = record(
    ("f8", "x z"),  # where its spell of immobility began
    ("i8", "since credited"),  # when, and up to when that has been counted
    ("i8", "entries last before_last"),  # of a sequence
    ("?", "stopped"),
)


class Scheme(NamedTuple):
    """What is measured."""

    measures: Array  # MEASURE
    roles: Array  # (measure, region)
    grid: Grid
    walls: Array  # SOLID
    wall_cells: Array  # (row, cell) WALL_CELL
    wall_rows: Array  # each measure's row of those
    listed_walls: Array
    bin_ticks: int  # 0 without time bins


class Scores(NamedTuple):
    """What has been measured so far."""

    values: Array  # (rat, the whole and then each bin, measure); NONE for a first still to come
    observed: Array  # (rat, likewise) ticks
    notes: Array  # (rat, measure) NOTE
    visited: Array  # (rat, measure, region)
    last_region: Array  # (rat)


@entry
def score(scheme: Scheme, scores: Scores, trail: Array, ticks: Array) -> None:
    """Add a stretch of the trail, as a `Reader` gets it."""
    last = len(ticks) - 1
    for i in range(len(trail)):
        path, start, edge = trail[i], 0, _next_edge(scheme, ticks[0])
        if scores.last_region[i] == NONE:
            _arrive(scheme, scores, i, path[0], ticks[0])
        for at in range(1, last + 1):
            # A stay lies in one region and one bin. Any other interval is one by itself.
            if path[at].entered | (path[at].region != path[at - 1].region) | (ticks[at] > edge):
                _stay(scheme, scores, i, path, ticks, start, at - 1)
                _stay(scheme, scores, i, path, ticks, at - 1, at)
                _arrive(scheme, scores, i, path[at], ticks[at])
                start, edge = at, _next_edge(scheme, ticks[at])
        _stay(scheme, scores, i, path, ticks, start, last)


@inline
def _next_edge(scheme: Scheme, now: int) -> int:
    return (now // scheme.bin_ticks + 1) * scheme.bin_ticks if scheme.bin_ticks else 2**63 - 1


@inline
def _stay(
    scheme: Scheme, scores: Scores, i: int, path: Array, ticks: Array, first: int, last: int
) -> None:
    """Count the intervals that end at `first` + 1 to `last`, unless an end went unseen."""
    region, began, ended = path[last].region, ticks[first], ticks[last]
    if first == last or region == NONE or path[first].region == NONE:
        return
    _credit(scheme, scores.observed[i], began, ended, ended - began)
    for number in range(len(scheme.measures)):
        measure, note = scheme.measures[number], scores.notes[i, number]
        if measure.kind > IMMOBILITY or note.stopped or not scheme.roles[number, region] & WITHIN:
            continue
        values, amount = scores.values[i, :, number], ended - began
        if measure.kind == IMMOBILITY:
            _keep_still(scheme, measure, note, values, path, ticks, first, last)
            continue
        if measure.kind == DISTANCE:
            amount = _units(path[last].distance) - _units(path[first].distance)
        elif measure.kind == NEAR_WALLS:
            cells, amount = scheme.wall_cells[scheme.wall_rows[number]], 0
            for at in range(first + 1, last + 1):
                is_near = _is_near(scheme, cells, measure.within, path[at].x, path[at].z)
                amount += is_near * (ticks[at] - ticks[at - 1])
        _credit(scheme, values, began, ended, amount)


@inline
def _units(cm: float) -> int:
    return int(cm * UNITS_A_CM + 0.5)


@inline
def _credit(scheme: Scheme, values: Array, began: int, ended: int, amount: int) -> None:
    """Add an amount to the whole, and share it evenly over its time among the bins."""
    values[0] += amount
    while scheme.bin_ticks and began < ended:
        until = min(_next_edge(scheme, began), ended)
        share = amount
        if until < ended:
            share = int(amount / (ended - began) * (until - began) + 0.5)
        values[1 + began // scheme.bin_ticks] += share
        began, amount = until, amount - share


@inline
def _is_near(scheme: Scheme, cells: Array, within: float, x: float, z: float) -> bool:
    cell = cells[cell_at(scheme.grid, x, z)]
    is_near = bool(cell.is_near)
    for listing in range(cell.first, cell.last):
        wall = scheme.walls[scheme.listed_walls[listing]]
        is_near |= squared_distance(wall, x, z) <= within * within
    return is_near


@inline
def _keep_still(
    scheme: Scheme,
    measure: Record,
    note: Record,
    values: Array,
    path: Array,
    ticks: Array,
    first: int,
    last: int,
) -> None:
    if note.since == NONE:
        note.x, note.z = path[first].x, path[first].z
        note.since = note.credited = ticks[first]
    x, z, since, reach = note.x, note.z, note.since, measure.within * measure.within
    for at in range(first + 1, last + 1):
        dx, dz = path[at].x - x, path[at].z - z
        if dx * dx + dz * dz > reach:
            if ticks[at - 1] - since >= measure.least_ticks:
                _credit_spell(scheme, note, values, since, ticks[at - 1])
            x, z, since = path[at].x, path[at].z, ticks[at]
    if ticks[last] - since >= measure.least_ticks:
        _credit_spell(scheme, note, values, since, ticks[last])
    note.x, note.z, note.since = x, z, since


@inline
def _credit_spell(scheme: Scheme, note: Record, values: Array, since: int, until: int) -> None:
    since, note.credited = max(since, note.credited), until
    _credit(scheme, values, since, until, until - since)


@inline
def _arrive(scheme: Scheme, scores: Scores, i: int, footprint: Record, now: int) -> None:
    """Note a rat's region, and count its entry if it has made one."""
    region, before = footprint.region, scores.last_region[i]
    if region == NONE:
        for number in range(len(scheme.measures)):
            scores.notes[i, number].since = NONE  # no spell of immobility spans a gap
        return
    scores.last_region[i] = region
    if not (footprint.entered or before == NONE):
        return
    current = 1 + max(now - 1, 0) // scheme.bin_ticks if scheme.bin_ticks else 0
    for number in range(len(scheme.measures)):
        measure, note = scheme.measures[number], scores.notes[i, number]
        roles, values = scheme.roles[number], scores.values[i, :, number]
        if note.stopped or (before == NONE and not measure.count_start):
            continue
        role, amount = roles[region], 0
        fresh = role if before == NONE else role & ~roles[before]
        if measure.kind == LATENCY and fresh & WITHIN:
            _keep_first(values, 0, now)
            _keep_first(values, current, now - (current - 1) * scheme.bin_ticks)
        elif measure.kind == FIRST_CHOICE and fresh & (WITHIN | RIVAL):
            _keep_first(values, 0, fresh & WITHIN)
            _keep_first(values, current, fresh & WITHIN)
        elif measure.kind == ENTRIES:
            amount = fresh & WITHIN
        elif measure.kind >= ALL and role & WITHIN:
            amount = _continue_sequence(measure, note, scores.visited[i, number], region)
        values[0] += amount
        values[current] += amount if current else 0
        note.stopped |= (role & STOPS) != 0


@inline
def _keep_first(values: Array, position: int, value: int) -> None:
    if values[position] == NONE:
        values[position] = value


@inline
def _continue_sequence(measure: Record, note: Record, visited: Array, region: int) -> int:
    """Add an entry, and return 1 if it completes what the measure counts."""
    is_third, is_return = note.entries >= 2, note.entries >= 1 and region == note.last
    if measure.kind == ALL:
        counts = True
    elif measure.kind == ALTERNATIONS:
        counts = is_third and region != note.last != note.before_last != region
    elif measure.kind == TRIPLETS:
        counts = is_third
    elif measure.kind == RETURNS:
        counts = is_return
    else:
        counts = visited[region] == (measure.kind == REPEATS)
    note.entries, note.before_last, note.last = note.entries + 1, note.last, region
    visited[region], note.stopped = True, note.entries == measure.most_entries
    return 1 if counts else 0
