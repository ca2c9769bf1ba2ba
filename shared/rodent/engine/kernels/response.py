"""The stimulus response: what the sources together ask of the baseline rat."""

from rodent.engine.kernels.compiling import inline
from rodent.engine.kernels.maths import most, norm
from rodent.engine.kernels.world_layout import NONE, Array, Record


@inline
def respond(rats: Record, senses: Array, lanes: range) -> None:
    """Sum the sources' contributions, and note the dominant one."""
    for i in lanes:
        rats.response_x[i] = rats.response_z[i] = rats.strongest[i] = 0.0
        rats.haste[i], rats.dominant[i] = 1.0, NONE
    for number in range(len(senses)):
        sense = senses[number]
        for i in lanes:
            contribution = sense.exposure[i] * sense.steering[i]
            rats.response_x[i] += contribution * sense.toward_x[i]
            rats.response_z[i] += contribution * sense.toward_z[i]
            rats.haste[i] += sense.exposure[i] * sense.speed_change[i]
            stronger = abs(contribution) - rats.strongest[i] > 0
            rats.dominant[i] += (number - rats.dominant[i]) if stronger else 0
            rats.strongest[i] = most(abs(contribution), rats.strongest[i])
    for i in lanes:
        rats.response[i] = norm(rats.response_x[i], rats.response_z[i])
        rats.haste[i] = most(rats.haste[i], 0.0)
