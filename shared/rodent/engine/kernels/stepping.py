"""One step, as a list of stages."""

from rodent.engine.kernels import baseline, events, movement, odour, records, regions
from rodent.engine.kernels.compiling import entry, inline
from rodent.engine.kernels.response import respond
from rodent.engine.kernels.sensing import sense_fields
from rodent.engine.kernels.state_layout import Rows, State
from rodent.engine.kernels.world_layout import ODOUR, Array, World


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

    `disturbed` says that the state was changed from outside, so all must look around; `steps` is
    then 0.
    A call that takes no step and has a row to fill records the state as it is.
    """
    if state.size == 1:  # the same code, which LLVM compiles again without its loops over rats
        _advance(world, state, 1, steps, actions, interventions, rows, disturbed)
    else:
        _advance(world, state, state.size, steps, actions, interventions, rows, disturbed)


@inline
def _advance(
    world: World,
    state: State,
    count: int,
    steps: int,
    actions: Array,
    interventions: Array,
    rows: Rows,
    disturbed: bool,
) -> None:
    rules, obstacles, sources = world.rules, world.obstacles, world.fields.sources
    rats, traits, senses, shut = state.rats[0], state.traits[0], state.senses, state.shut
    done, intervening = 0, len(interventions) > 0
    own_odour = len(state.gas) > 0 and len(state.history) == 0

    # A pass is either a step or a look around, so that the large sensing stage is compiled once.
    while disturbed or intervening or done < steps:
        if intervening or (done < steps and events.any_due(rats, count)):
            now = interventions if intervening else interventions[:0]
            events.apply_events(
                obstacles, rules.radius, world.schedule, now, rats, senses, shut, count
            )
            disturbed, intervening = True, False

        if disturbed:
            if own_odour:
                odour.set_openness(obstacles.solids, world.air, shut[0], state.openness)
            stirred = 0
            for i in range(count):
                rats.stirred[stirred] = i
                stirred += rats.stale[i] | (steps == 0)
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
            if rats.any_pushed[0]:
                events.hold_back(obstacles, rules.radius, rats, shut, count)
            records.end_step(rats, count)
            for number in range(len(sources) if own_odour else 0):
                if sources[number].kind == ODOUR:
                    source, sense = sources[number], senses[number]
                    odour.spread(
                        world.air, source, sense, count, on_beat, state.gas, state.openness
                    )
        if len(state.history):
            odour.recall(state.history, rules.beat, sources, rats, senses, count)

        sense_fields(world, rats, senses, shut, state.gas, count, stirred, state.recorded, True)
        if stirred:
            movement.find_walls(obstacles, rats, shut, count, stirred)
        regions.count_entries(
            world.floor, rules.entry_margin, rats, state.visits, count, not disturbed
        )
        if state.tallied:
            respond(rats, senses, count)
            if not disturbed:
                records.tally_regions(rats, state.visits, count)
                records.tally_stimuli(rules.exposure_threshold, rats, senses, count)
        if len(rows.rat) and (steps == 0 or not disturbed):
            records.write_row(sources, rats, senses, rows, done)
        done, disturbed = done + (not disturbed), False
