"""Light and sound: what travels in straight lines from a source."""

import numpy as np

from rodent.engine.kernels.boxes import crosses, weaken
from rodent.engine.kernels.compiling import inline
from rodent.engine.kernels.maths import TINY, least, most, norm
from rodent.engine.kernels.world_layout import Array, Fields, Record

SEAM = 1e-9
"""Faces overlap by this much, so that no bounce slips between two of them."""


@inline
def fade(distance: float, per_radius: float) -> float:
    return most(1 - distance * per_radius, 0.0)


@inline
def find_shade(
    solids: Array,
    fields: Fields,
    number: int,
    eye_height: float,
    rats: Record,
    sense: Record,
    shut: Array,
    stirred: int,
    counting: bool,
) -> None:
    """Note how much of a source's direct path gets through to each rat."""
    source, cells = fields.sources[number], fields.shade_cells[number]
    queued = 0
    for entry in range(stirred):
        i = rats.queue[queued] = rats.stirred[entry]
        cell = cells[rats.cell[i]]
        sense.through[i], sense.crossed[i] = cell.through, cell.crossed
        matters = counting | (cell.through * sense.active[i] > 0)
        queued += matters & ((cell.gates & rats.shut_gates[i]) != 0)
    for entry in range(queued):
        i = rats.queue[entry]
        cell = cells[rats.cell[i]]
        share, more = weaken(
            solids,
            fields.shades,
            cell.first,
            cell.first + cell.count,
            shut[i],
            source.kind,
            (source.x, source.z, source.height),
            (rats.x[i], rats.z[i], rats.elevation[i] + eye_height),
        )
        sense.through[i] *= share
        sense.crossed[i] += more


@inline
def before_mirror(mirror: Record, x: float, z: float) -> tuple[float, float]:
    """A point's offsets along a mirror and out from it."""
    dx, dz = x - mirror.x, z - mirror.z
    return dx * mirror.ux + dz * mirror.uz, dx * mirror.uz - dz * mirror.ux


@inline
def bounce_along(mirror: Record, along: float, out: float) -> float:
    """Where along the mirror's line light bounces to reach a point with these offsets."""
    share = mirror.source_out / (mirror.source_out + out + TINY)
    return float(mirror.source_along + (along - mirror.source_along) * share)


@inline
def on_mirror(mirror: Record, along: float) -> tuple[float, float]:
    return mirror.x + along * mirror.ux, mirror.z + along * mirror.uz


@inline
def _bounce_is_clear(
    solids: Array, fields: Fields, source: Record, bounce: Record, shut: Array, x: float, z: float
) -> bool:
    mirror = fields.mirrors[bounce.mirror]
    along, out = before_mirror(mirror, x, z)
    along = bounce_along(mirror, along, out)
    if out < 0 or along < -SEAM or along > mirror.length + SEAM:
        return False
    at_x, at_z = on_mirror(mirror, along)
    for listing in range(bounce.first, bounce.last):
        solid = solids[fields.blockers[listing]]
        if shut[solid.gate] and (
            crosses(solid, source.x, source.z, at_x, at_z) or crosses(solid, at_x, at_z, x, z)
        ):
            return False
    return True


@inline
def find_bounce(
    solids: Array,
    fields: Fields,
    source: Record,
    rats: Record,
    sense: Record,
    shut: Array,
    stirred: int,
) -> None:
    """Note the mirror image of a floor light that lights each rat most strongly."""
    cells, per_radius = fields.mirror_cells[source.mirrored], 1 / source.radius
    queued = 0
    for entry in range(stirred):
        i = rats.queue[queued] = rats.stirred[entry]
        cell = cells[rats.cell[i]]
        _reflect(fields.mirrors[cell.usual], sense, i)
        queued += (sense.active[i] > 0) & ((cell.gates & rats.shut_gates[i]) != 0)
    for entry in range(queued):
        i = rats.queue[entry]
        x, z, cell = rats.x[i], rats.z[i], cells[rats.cell[i]]
        strongest, best = 0.0, np.uint32(0)
        for listing in range(cell.first, cell.last):
            bounce = fields.bounces[listing]
            mirror = fields.mirrors[bounce.mirror]
            path = norm(mirror.image_x - x, mirror.image_z - z)
            strength = mirror.reflection * fade(path, per_radius) * (shut[i, mirror.gate] > 0)
            if (
                bounce.gates & rats.shut_gates[i]
                and strength > strongest
                and not _bounce_is_clear(solids, fields, source, bounce, shut[i], x, z)
            ):
                continue
            best = bounce.mirror if strength > strongest else best
            strongest = most(strength, strongest)
        _reflect(fields.mirrors[best], sense, i)


@inline
def _reflect(mirror: Record, sense: Record, i: int) -> None:
    sense.image_x[i], sense.image_z[i] = mirror.image_x, mirror.image_z
    sense.reflection[i] = mirror.reflection


@inline
def sense_sound(source: Record, rats: Record, sense: Record, lanes: range) -> None:
    x, z, gain, per_radius = source.x, source.z, source.gain, 1 / source.radius
    for i in lanes:
        dx, dz = x - rats.x[i], z - rats.z[i]
        distance = norm(dx, dz)
        falloff = fade(distance, per_radius)
        direct = falloff * sense.through[i] * sense.active[i]
        sense.distance[i], sense.falloff[i], sense.direct[i] = distance, falloff, direct
        _expose(sense, i, gain * direct, dx, dz, distance)


@inline
def sense_floor_light(source: Record, rats: Record, sense: Record, lanes: range) -> None:
    x, z, gain, per_radius = source.x, source.z, source.gain, 1 / source.radius
    for i in lanes:
        dx, dz = x - rats.x[i], z - rats.z[i]
        image_x, image_z = sense.image_x[i] - rats.x[i], sense.image_z[i] - rats.z[i]
        distance, path = norm(dx, dz), norm(image_x, image_z)
        falloff = fade(distance, per_radius)
        direct = falloff * sense.through[i] * sense.active[i]
        reflected = fade(path, per_radius) * sense.reflection[i] * sense.active[i]
        sense.distance[i], sense.falloff[i] = distance, falloff
        sense.direct[i], sense.reflected[i] = direct, reflected
        if reflected > direct:
            dx, dz, distance = image_x, image_z, path
        _expose(sense, i, gain * (direct + reflected), dx, dz, distance)


@inline
def sense_overhead_light(
    source: Record, eye_height: float, rats: Record, sense: Record, lanes: range
) -> None:
    x, z, gain, radius = source.x, source.z, source.gain, source.radius
    drop, cone = source.height - eye_height, source.cone
    for i in lanes:
        dx, dz = x - rats.x[i], z - rats.z[i]
        distance = norm(dx, dz)
        reach = least(radius, (drop - rats.elevation[i]) * cone)
        falloff = most(1 - distance / reach, 0.0) if reach > 0 else 0.0
        direct = falloff * sense.through[i] * sense.active[i] * (1 - rats.covered[i])
        sense.distance[i], sense.falloff[i], sense.direct[i] = distance, falloff, direct
        _expose(sense, i, gain * direct, dx, dz, distance)


@inline
def _expose(sense: Record, i: int, exposure: float, dx: float, dz: float, length: float) -> None:
    scale = 1 / (length + TINY)
    sense.exposure[i] = least(exposure, 1.0)
    sense.toward_x[i], sense.toward_z[i] = dx * scale, dz * scale
