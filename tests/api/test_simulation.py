import numpy as np
import pytest

import rodent


def test_it_tells_where_the_rat_is_and_what_it_senses(exp):
    simulation = exp.start().step(6, action=[0, 1])
    assert simulation.position == pytest.approx((55, 50))
    assert (simulation.steps_done, simulation.heading, simulation.region) == (6, 0, "east")
    assert simulation.exposures == {
        source: exposure[0] for source, exposure in simulation.sense(simulation.position).items()
    }
    assert simulation.summary()["distance_cm"] == pytest.approx(30)
    assert simulation.step(2, action=[1, 0]).heading == pytest.approx(90)


def test_a_refused_change_changes_nothing(exp):
    simulation = exp.start().step(10)
    with pytest.raises(rodent.RodentError, match="no source named"):
        simulation.change(doors={"gate": False}, stimuli={"lump": False})
    assert simulation.doors == {"gate": True}
    assert simulation.step(10).to_run().digest() == exp.run(20).digest()


def test_a_run_taken_midway_stays_as_it_was(exp):
    simulation = exp.start().step(10)
    midway = simulation.to_run()
    simulation.change(doors={"gate": False}).step(500)
    assert midway.digest() == exp.run(10).digest()
    assert midway.events == []


def test_the_provenance_is_enough_to_make_the_run_again(exp):
    simulation = exp.start(seed=5).step(30)
    simulation.change(stimuli={"lamp": {"position": [20, 20]}}).change(doors={"gate": False})
    run = simulation.step(30).change(controller={"profile": "explorer"}).step(200).to_run()
    told = run.provenance
    again = rodent.experiment(told["document"], seed=told["seed"])
    assert again.run(told["steps"], changes=told["changes"]).digest() == run.digest()


def test_a_driven_run_is_made_again_from_its_recorded_actions(exp):
    run = exp.start().step(20).step(20, action=[-7, 1e9]).to_run()
    actions = run.to_dataframe()[["turn", "speed"]].to_numpy()[1:]
    assert actions[-1].tolist() == [-1, 1]
    assert run.provenance["controller"] == {"type": "actions"}
    assert exp.start().step(40, action=actions).to_run().digest() == run.digest()


def test_moved_sources_give_the_fields_of_sources_that_stood_there():
    exp = rodent.experiment("four_room_arena")
    exp.stimuli.add(id="torch", type="light", position=[20, 20], radius=150, intensity=400)
    exp.stimuli.add(id="candle", type="light", position=[90, 90], radius=150, intensity=100)
    points = np.random.default_rng(1).uniform(0, 120, (2000, 2))
    untouched, simulation = exp.start(), exp.start()
    before = untouched.sense(points)
    for source, position in (("lamp", [30, 80]), ("torch", [70, 40]), ("lamp", [15, 50])):
        simulation.change(stimuli={source: {"position": position}})
        exp.stimuli[source].position = position
        np.testing.assert_equal(simulation.sense(points), exp.sense(points))
    untouched.change(stimuli={"candle": {"position": [90, 90]}})
    np.testing.assert_equal(untouched.sense(points), before)


def test_a_move_off_the_floor_is_pointed_out_once_at_the_users_line(exp):
    change = {"stimuli": {"lamp": {"position": [130, 50]}}}
    for move in (
        lambda: exp.run(10, changes={5: change}),
        lambda: exp.run_batch(range(300), 10, changes={5: change}),
        lambda: exp.start().step(5).change(**change),
    ):
        with pytest.warns(rodent.RodentWarning, match="step 5 .* 'lamp' 30 cm outside") as told:
            move()
        assert [warning.filename for warning in told] == [__file__]
