import json
import tracemalloc

import numpy as np
import pandas as pd
import pyarrow.parquet
import pytest

from rodent.analysis.summary import flatten_summary


def test_a_row_holds_that_seeds_summary(exp):
    table = exp.run_batch(np.array([9, 3, 2**63 - 1]), 700).to_dataframe()
    assert table["seed"].tolist() == [9, 3, 2**63 - 1]
    assert table["simulated"].all()
    for row in table.drop(columns="simulated").to_dict("records"):
        expected = flatten_summary(exp.run(700, seed=row.pop("seed")).summary())
        assert {name: None if pd.isna(value) else value for name, value in row.items()} == expected


def test_a_run_of_a_batch_is_made_again_with_its_changes(exp):
    changes = {40: {"stimuli": {"lamp": False}}}
    batch = exp.run_batch((seed for seed in range(5)), 100, changes=changes)
    assert batch.run(seed=3).digest() == exp.run(100, seed=3, changes=changes).digest()
    assert batch.provenance["changes"] == batch.run(3).provenance["changes"] != {}


def test_progress_adds_up_to_every_step(exp):
    reported = []
    exp.run_batch(range(300), 50, workers=2, progress=reported.append)
    assert sum(reported) == 300 * 50


def test_an_interruption_stops_the_other_threads(exp):
    calls = []

    def interrupt(done):
        calls.append(done)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        exp.run_batch(range(20_000), 100_000, workers=2, progress=interrupt)
    assert len(calls) < 10


def test_memory_does_not_grow_with_the_steps(exp):
    def peak(steps):
        tracemalloc.start()
        try:
            exp.run_batch(range(64), steps, workers=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(30_000) < 1.05 * peak(300)


def test_each_format_holds_the_same_table(exp, tmp_path):
    batch = exp.run_batch(range(4), 100)
    expected = batch.to_dataframe()
    assert expected["unassigned.first_entry_s"].isna().all()
    as_json = json.loads(batch.export(tmp_path / "b.json").read_text())
    assert as_json["rows"]["unassigned.first_entry_s"] == [None] * 4
    assert as_json["provenance"] == batch.provenance | {"definitions": batch.definitions}
    for table in (
        pd.read_csv(batch.export(tmp_path / "b.csv")),
        pd.read_parquet(batch.export(tmp_path / "b.parquet")),
        pd.DataFrame(as_json["rows"]),
    ):
        pd.testing.assert_frame_equal(table.astype(expected.dtypes), expected, check_exact=True)
    metadata = pyarrow.parquet.read_schema(tmp_path / "b.parquet").metadata
    assert json.loads(metadata[b"rodent-batch"]) == as_json["provenance"]
