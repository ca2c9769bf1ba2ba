import json

import numpy as np
import pytest

import rodent
from rodent.analysis.occupancy import occupancy
from rodent.schemas.studies import StudyPlan
from rodent.studies.animals import animals_of
from rodent.studies.concluding import conclude
from rodent.studies.pieces import Outcome, pieces_of, simulate_piece


def test_each_row_is_what_that_animal_does_alone(design, result):
    study, table = rodent.study(design), result.to_dataframe()
    assert table.groupby("group").size().to_dict() == {"control": 36, "treated": 27}
    assert table.simulated.all()
    assert table.assumed_effect.equals(table.group == "treated")
    assert 0 < table.censored.sum() < 21
    maps = []
    for number, rows in table.query("group == 'treated'").groupby("animal"):
        animal = study.animal("treated", number)
        run = animal.run()
        alone = run.summary()["readouts"]
        assert animal.seed == rows.seed.iloc[0]
        assert animal.controller.parameters.run_speed == rows["parameter.run_speed"].iloc[0]
        for row in rows.itertuples():
            never = alone[row.readout] is None
            assert (row.value, row.censored) == (60 if never else alone[row.readout], never)
        maps.append(occupancy(animal.arena, run.to_dataframe()[["time", "x", "z"]].to_numpy())[0])
    assert result.record.groups[1].occupancy == pytest.approx(np.mean(maps, axis=0), abs=1e-6)


def test_pieces_of_any_size_in_any_order_give_the_same_bits(design, result):
    plan = StudyPlan.model_validate_json(rodent.study(design).plan.model_dump_json())
    sent = [simulate_piece(plan, piece).to_bytes() for piece in pieces_of(plan, 7 * 600)]
    outcomes = [Outcome.from_bytes(content) for content in reversed(sent)]
    assert conclude(plan, outcomes).model_dump_json() == result.record.model_dump_json()
    assert rodent.study(design).run(workers=3).to_dict() == result.to_dict()
    for wrong in (outcomes[1:], outcomes[:-1], [*outcomes, outcomes[3]]):
        with pytest.raises(rodent.RodentError, match="missing or were given twice"):
            conclude(plan, wrong)


def test_an_animal_follows_from_the_seed_its_group_and_its_number_alone(design, result):
    design["groups"].insert(0, {"name": "new"})
    design |= {"animals": 20, "control": "control", "readouts": ["distance_cm"]}
    keys = ["group", "animal", "readout"]
    both = result.to_dataframe().merge(rodent.study(design).run().to_dataframe(), on=keys)
    assert len(both) == 21
    assert both.value_x.equals(both.value_y)
    other = rodent.study(design | {"seed": 2}).run().to_dataframe()
    assert other.seed.nunique() == 49
    assert not set(other.seed) & set(both.seed_x)


def test_parameters_are_independent_and_log_normal_about_the_groups_own(design):
    design["groups"][1]["overrides"]["controller.parameters.run_speed"] = 30
    plan = rodent.study(design | {"variation": {"run_speed": 0.2, "curiosity": 2}}).plan
    drawn = animals_of(plan, plan.groups[1], 0, 20_000).parameters
    logs = np.log(drawn["run_speed"])
    assert (np.median(logs), logs.std()) == pytest.approx((np.log(30), 0.2), abs=0.005)
    assert abs(np.corrcoef(logs, np.log(drawn["curiosity"]))[0, 1]) < 0.025
    assert drawn["curiosity"].max() == 20


def test_progress_adds_up_and_can_stop_the_work(design):
    study, heard = rodent.study(design), []
    study.run(progress=heard.append)
    assert sum(heard) == study.plan.total_steps == 2 * 300 * 600

    for stops in (bool, lambda done: done == 0):  # while simulating, and while comparing

        def stop(done, stops=stops):
            if stops(done):
                raise TimeoutError

        with pytest.raises(TimeoutError):
            study.run(progress=stop)


def test_choices_and_ratios_without_a_value_are_counted():
    exp = rodent.experiment("t_maze")
    exp.steps = 80
    still = {"name": "still", "overrides": {"controller.parameters.run_speed": 0}}
    groups = [{"name": "control"}, {"name": "same"}, still]
    power = {"sizes": [5, 20], "pool": 400}
    found = rodent.study({"experiment": exp, "groups": groups, "power": power}).run()
    table, effects = found.to_dataframe(), found.effects().query("sample == 'cohort'")
    for name in ("first_choice_left", "left_bias"):
        missing = table[table.readout == name].value.isna().groupby(table.group).sum()
        rows = effects[effects.readout == name].set_index("group")
        assert rows.missing.to_dict() == {"same": missing["same"], "still": 12}
        assert 0 < rows.control_missing["same"] == missing["control"] < 12
        assert np.isnan(rows.difference["still"])
        assert not found.power().query("readout == @name and group == 'still'").power.any()
    latency = effects.query("readout == 'choice_latency_s' and group == 'still'").iloc[0]
    assert (latency.censored, latency.missing, latency["mean"]) == (12, 0, 8)
    assert "assumed to differ, by controller.parameters.run_speed = 0" in found.assumptions[1]
    assert b"12 with no value" in found.file("report.html")
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False)) == found.to_dict()


def test_a_run_that_a_trigger_ends_is_censored_there(design):
    ending = {"id": "out", "zone": {"rect": [0, 0, 100, 20]}, "actions": [{"type": "end"}]}
    design["experiment"]["triggers"] = [ending]
    study = rodent.study(design)
    found = study.run()
    durations = [study.animal("control", n + 1).run().summary()["duration_s"] for n in range(12)]
    latencies = found.record.readouts[1].groups[0]
    cut = [
        (v, d) for v, d, c in zip(latencies.values, durations, latencies.censored, strict=True) if c
    ]
    assert min(cut)[0] < 60
    assert all(value == duration for value, duration in cut)
    assert np.sum(found.record.groups[0].occupancy) == pytest.approx(np.mean(durations), abs=0.11)


def test_a_cohort_may_be_larger_than_the_pool(design):
    found = rodent.study(design | {"animals": 400}).run()
    assert found.to_dataframe().query("group == 'control'").animal.max() == 400
    assert found.animals_needed().planned_power.isna().all()
