"""The exposure to every source at some points: the one function that all askers go through."""

from rodent.engine.kernels import odour, rays, regions
from rodent.engine.kernels.compiling import inline
from rodent.engine.kernels.world_layout import NONE, ODOUR, SOUND, Array, Record, World


@inline
def sense_fields(
    world: World,
    rats: Record,
    senses: Array,
    shut: Array,
    gas: Array,
    lanes: range,
    stirred: int,
    recorded: bool,
    needs_region: bool,
) -> None:
    """Bring the rats' cells and exposures up to date, and their regions if anything needs them."""
    fields, solids, eye_height = world.fields, world.obstacles.solids, world.rules.eye_height
    if stirred:
        for number in range(len(senses)):
            needs_region |= fields.sources[number].height > 0
        regions.locate(
            world.obstacles.grid, world.floor, rats, lanes, stirred if needs_region else 0
        )
        if len(gas):
            odour.find_quads(solids, world.air, rats, shut, lanes, stirred)
    for number in range(len(senses)):
        source, sense = fields.sources[number], senses[number]
        if recorded or source.kind != ODOUR:
            rays.find_shade(
                solids, fields, number, eye_height, rats, sense, shut, stirred, recorded
            )
        if source.kind == ODOUR:
            odour.sense_odour(world.air.grid, source, gas, rats, sense, lanes)
        elif not stirred:
            continue
        elif source.kind == SOUND:
            rays.sense_sound(source, rats, sense, lanes)
        elif source.mirrored == NONE:
            rays.sense_overhead_light(source, eye_height, rats, sense, lanes)
        else:
            rays.find_bounce(solids, fields, source, rats, sense, shut, stirred)
            rays.sense_floor_light(source, rats, sense, lanes)
