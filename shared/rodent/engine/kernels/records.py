"""What a step leaves behind: running totals for every rat, and rows for a recorded one."""

from rodent.engine.kernels.compiling import inline
from rodent.engine.kernels.maths import bearing, most, norm
from rodent.engine.kernels.rays import fade
from rodent.engine.kernels.state_layout import OVER, Rows
from rodent.engine.kernels.world_layout import NONE, ODOUR, Array, Record


@inline
def measure_moves(rats: Record, count: int) -> None:
    for i in range(count):
        rats.moved[i] = norm(rats.x[i] - rats.last_x[i], rats.z[i] - rats.last_z[i])


@inline
def end_step(rats: Record, count: int) -> None:
    for i in range(count):
        rats.last_x[i], rats.last_z[i] = rats.x[i], rats.z[i]
        rats.distance[i] += rats.moved[i]
        rats.step[i] += 1


@inline
def leave_footprints(rats: Record, trail: Array, count: int, is_seen: bool) -> None:
    slot = rats.step[0] - rats.trail_from[0]
    for i in range(count):
        footprint = trail[i, slot]
        footprint.x, footprint.z, footprint.distance = rats.x[i], rats.z[i], rats.distance[i]
        footprint.region = rats.region[i] if is_seen and rats.status[i] != OVER else NONE
        footprint.entered = rats.entered_at[i] == rats.step[i]


@inline
def tally_regions(rats: Record, visits: Array, count: int) -> None:
    for i in range(count):
        visit = visits[i, rats.region[i]]
        visit.steps += 1
        visit.distance += rats.moved[i]


@inline
def tally_stimuli(threshold: float, rats: Record, senses: Array, count: int) -> None:
    for i in range(count):
        rats.response_sum[i] += rats.response[i]
        rats.response_max[i] = most(rats.response[i], rats.response_max[i])
        rats.affected_steps[i] += rats.response[i] > threshold
    for number in range(len(senses)):
        sense = senses[number]
        for i in range(count):
            exposure = sense.exposure[i]
            sense.exposure_sum[i] += exposure
            sense.exposure_max[i] = most(exposure, sense.exposure_max[i])
            sense.steps_exposed[i] += exposure > threshold
            sense.steps_before_exposure[i] += sense.steps_exposed[i] == 0
            sense.steps_dominant[i] += rats.dominant[i] == number


@inline
def tally_unseen(senses: Array) -> None:
    for number in range(len(senses)):
        senses[number].steps_before_exposure[0] += senses[number].steps_exposed[0] == 0


@inline
def write_row(sources: Array, rats: Record, senses: Array, rows: Rows, index: int) -> None:
    """Record the first rat."""
    row = rows.rat[index]
    row.x, row.z, row.elevation = rats.x[0], rats.z[0], rats.elevation[0]
    row.heading = bearing(rats.heading_x[0], rats.heading_z[0])
    row.region, row.moved = rats.region[0], rats.moved[0]
    row.turn, row.speed = rats.turn[0], rats.speed[0]
    row.response_direction = bearing(rats.response_x[0], rats.response_z[0])
    row.response_magnitude, row.speed_multiplier = rats.response[0], rats.haste[0]
    row.dominant_source, row.assumed_effect = rats.dominant[0], rats.effect[0]
    for number in range(len(senses)):
        source, sense, row = sources[number], senses[number], rows.sources[index, number]
        row.active, row.exposure = sense.active[0] > 0, sense.exposure[0]
        row.direction = bearing(sense.toward_x[0], sense.toward_z[0])
        row.distance, row.falloff = sense.distance[0], sense.falloff[0]
        row.direct, row.reflected = sense.direct[0], sense.reflected[0]
        if source.kind == ODOUR:
            row.distance = norm(source.x - rats.x[0], source.z - rats.z[0])
            row.falloff, row.direct = fade(row.distance, 1 / source.radius), row.exposure
        roofed = source.height > 0 and rats.covered[0] > 0
        row.walls_crossed, row.line_of_sight = sense.crossed[0], not (sense.crossed[0] or roofed)
        row.contribution = sense.exposure[0] * sense.steering[0] + 0.0
