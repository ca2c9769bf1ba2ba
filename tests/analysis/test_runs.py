import hashlib
import json

import pandas as pd
import pytest

import rodent

SOURCE_COLUMNS = "active exposure distance direction falloff direct reflected walls_crossed"


def test_the_table_has_the_start_and_a_row_a_step(exp):
    table = exp.run(30).to_dataframe()
    assert list(table.columns[:10]) == [
        "step",
        "time",
        "x",
        "z",
        "elevation",
        "heading",
        "region",
        "moved",
        "turn",
        "speed",
    ]
    for name in (*SOURCE_COLUMNS.split(), "line_of_sight", "contribution"):
        assert {f"lamp.{name}", f"tone.{name}", f"food.{name}"} < set(table.columns)
    assert table["step"].tolist() == list(range(31))
    assert table["time"][3] == 0.3
    assert table.loc[0, ["x", "z", "heading", "region", "moved"]].tolist() == [25, 50, 0, "west", 0]
    assert table["simulated"].all()


def test_editing_what_a_run_hands_out_leaves_the_run_alone(exp):
    run = exp.run(30)
    digest, table = run.digest(), run.to_dataframe()
    table.loc[:, ["x", "step", "lamp.exposure"]] = 0
    run.summary()["regions"].clear()
    assert run.digest() == digest
    assert run.summary() == exp.run(30).summary()


def test_events_are_listed_in_order_with_their_origin(exp):
    run = exp.run(700, changes={600: {"doors": {"gate": False}, "stimuli": {"lamp": False}}})
    treatment = {"condition": "placebo", "dose": 1, "unit": "ml/kg", "chamber": None}
    assert [tuple(event.values())[:5] for event in run.events] == [
        (100, 10.0, "treatment", "saline", "schedule"),
        (600, 60.0, "source", "tone", "schedule"),
        (600, 60.0, "door", "gate", "intervention"),
        (600, 60.0, "source", "lamp", "intervention"),
    ]
    assert run.events[0].items() > treatment.items()
    assert [run.events[1]["active"], run.events[2]["open"]] == [True, False]


def test_the_checksum_is_that_of_the_document_with_sorted_keys(exp):
    told = exp.run(1).provenance
    canonical = json.dumps(told["document"], sort_keys=True, separators=(",", ":"))
    assert told["document_sha256"] == hashlib.sha256(canonical.encode()).hexdigest()
    assert (told["simulated"], told["engine_version"]) == (True, rodent.ENGINE_VERSION)


def test_compare_puts_runs_side_by_side_even_from_other_arenas(exp):
    control, other = exp.run(300), rodent.experiment("open_field").run(300, summary_only=True)
    table = rodent.compare(control=control, other=other)
    assert list(table.columns) == ["control", "other"]
    assert table.loc["distance_cm"].tolist() == [
        r.summary()["distance_cm"] for r in (control, other)
    ]
    assert table.loc["west.time_s", "control"] == control.summary()["regions"]["west"]["time_s"]
    assert pd.isna(table.loc["west.time_s", "other"])
    with pytest.raises(rodent.RodentError, match="Name each run"):
        rodent.compare(control=control, other=exp)
