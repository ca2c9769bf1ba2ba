"""One step, as a list of stages."""

from rodent.engine.kernels import baseline, events, movement, odour, rays, records, regions
from rodent.engine.kernels.compiling import entry, inline
from rodent.engine.kernels.response import respond
from rodent.engine.kernels.state_layout import Rows, State
from rodent.engine.kernels.world_layout import NONE, ODOUR, SOUND, Array, World


@entry
def advance(
    world: World,
    state: State,
    steps: int,
    actions: Array,
    interventions: Array,
    rows: Rows,
    disturbed: bool,
) -> None:
    """Take `steps` steps, by the actions (step, rat, 2) or, given none, by the baseline.

    `disturbed` says that the state was changed from outside, so the rats must first look around.
    A call that takes no step and has a row to fill records the state as it is.
    """
    rules, obstacles, sources = world.rules, world.obstacles, world.fields.sources
    rats, traits, senses, shut = state.rats[0], state.traits[0], state.senses, state.shut
    count, done, intervening = state.size, 0, len(interventions) > 0
    after_events = True  # the last call may have ended with some

    # A pass is either a step or a look around, so that the large sensing stage is compiled once.
    while disturbed or intervening or done < steps:
        if intervening or (done < steps and events.any_due(rats, count)):
            events.apply_events(
                obstacles,
                rules.radius,
                world.schedule,
                interventions if intervening else interventions[:0],
                rats,
                senses,
                shut,
                count,
            )
            disturbed, after_events, intervening = True, True, False

        if disturbed:
            if len(state.gas):
                odour.set_openness(obstacles.solids, world.air, shut[0], state.openness)
            for i in range(count):
                rats.stirred[i] = i
            stirred = count
        else:
            on_beat = rats.step[0] % rules.beat == 0
            if len(actions):
                movement.take_actions(rats, count, actions[done])
            else:
                if on_beat:
                    baseline.explore(rules, world.places, rats, traits, state.memory, shut, count)
                    baseline.decide(rules, rats, traits, count)
                baseline.act(rats, count)
            stirred = movement.move(rules, obstacles, rats, shut, count)
            if after_events:
                events.hold_back(obstacles, rules.radius, rats, shut, count)
                after_events = False
            for number in range(len(sources)):
                if sources[number].kind == ODOUR:
                    source, sense = sources[number], senses[number]
                    odour.spread(world.air, source, sense, on_beat, state.gas, state.openness)

        _look_around(world, state, stirred)

        if not disturbed:
            records.tally_movement(rats, state.visits, count)
            records.tally_stimuli(rules.exposure_threshold, rats, senses, count)
        if not disturbed or rats.counted_region[0] == NONE:
            regions.count_entries(world.floor, rules.entry_margin, rats, state.visits, count)
        if len(rows.rat) and (steps == 0 or not disturbed):
            records.write_row(sources, rats, senses, rows, done)
        done, disturbed = done + (not disturbed), False


@inline
def _look_around(world: World, state: State, stirred: int) -> None:
    """Bring all that each rat senses up to date."""
    rules, obstacles, fields = world.rules, world.obstacles, world.fields
    rats, shut, count, solids = state.rats[0], state.shut, state.size, obstacles.solids
    if stirred:
        regions.locate(obstacles.grid, world.floor, rats, count, stirred)
        movement.find_walls(obstacles, rats, shut, count, stirred)
        if len(state.gas):
            odour.find_quads(solids, world.air, rats, shut, count, stirred)
    for number in range(len(fields.sources)):
        source, sense = fields.sources[number], state.senses[number]
        if state.recorded or source.kind != ODOUR:
            rays.find_shade(
                solids, fields, number, rules.eye_height, rats, sense, shut, stirred, state.recorded
            )
        if source.kind == ODOUR:
            odour.sense_odour(world.air.grid, source, state.gas[sense.frame[0]], rats, sense, count)
        elif not stirred:
            continue
        elif source.kind == SOUND:
            rays.sense_sound(source, rats, sense, count)
        elif source.mirrored == NONE:
            rays.sense_overhead_light(source, rules.eye_height, rats, sense, count)
        else:
            rays.find_bounce(solids, fields, source, rats, sense, shut, stirred)
            rays.sense_floor_light(source, rats, sense, count)
    respond(rats, state.senses, count)
