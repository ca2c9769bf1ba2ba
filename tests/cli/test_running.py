import json
from pathlib import Path

import pandas as pd
import pytest

import rodent


def test_templates_lists_every_preset(command):
    status, out, _ = command("templates")
    assert status == 0
    assert all(name in out for name in rodent.templates())


def test_new_writes_a_document_and_never_replaces_one_unasked(command):
    assert command("new", "open_field", "study.json").status == 0
    refused = command("new", "mcsf", "study.json")
    assert refused.status == 1
    assert "--force" in refused.err
    assert rodent.experiment("study.json").to_dict() == rodent.experiment("open_field").to_dict()
    assert command("new", "mcsf", "study.json", "--force").status == 0
    assert rodent.experiment("study.json").template == "mcsf"


def test_run_prints_only_the_summary_as_json_and_writes_its_files(command):
    options = "--steps 200 --seed 4 --json --out run.csv --plot run.png --heatmap heat.svg"
    status, out, _ = command("run", "mcsf", *options.split())
    expected = rodent.experiment("mcsf", seed=4).run(200)
    assert (status, json.loads(out)) == (0, expected.summary())
    assert rodent.load_run("run.csv").digest() == expected.digest()
    assert Path("run.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in Path("heat.svg").read_text()


def test_run_prints_a_table_in_which_users_text_stays_text(command, two_rooms):
    Path("study.json").write_text(json.dumps(two_rooms | {"name": "[/bold] \x1b[2J :rat:"}))
    status, out, _ = command("run", "study.json")
    west = rodent.experiment(two_rooms).run().summary()["regions"]["west"]
    assert status == 0
    assert "[/bold] ?[2J :rat: (simulated" in out
    row = next(line.split() for line in out.splitlines() if line.startswith("west"))
    assert (float(row[1]), int(row[4])) == (west["time_s"], west["entries"])


def test_batch_writes_a_row_a_seed(command):
    status, out, _ = command(
        "batch", "t_maze", "--runs", 20, "--steps", 100, "--out", "all.parquet"
    )
    expected = rodent.experiment("t_maze").run_batch(range(1, 21), 100).to_dataframe()
    assert status == 0
    assert f"{expected['distance_cm'].mean():,.1f}" in out
    pd.testing.assert_frame_equal(pd.read_parquet("all.parquet"), expected)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run open_feld", "Did you mean 'open_field'?"),
        ("run bad.json --out run.csv", "Line 2: arena.width must be at least 1, not -5."),
        ("run open_field --steps 0", "--steps"),
        ("run open_field --seed 99999999999999999999", "seed must be at most"),
        ("run open_field --out run.xls", "end its name in .csv or .json or .parquet"),
        ("run open_field --out run.csv --plot nowhere/run.png", "create the folder 'nowhere'"),
        ("run bad.json --out bad.json", "already used by this command"),
        ("run absent/study.json", "Cannot read 'absent/study.json'"),
        ("batch open_field", "--runs"),
        ("batch open_field --runs 99999999999999999999999 --out all.csv", "Split it"),
        ("new t_mase study.json", "Did you mean 't_maze'?"),
    ],
)
def test_a_mistake_gets_a_short_message_and_leaves_no_file(command, arguments, words):
    Path("bad.json").write_text('{"rat": {"start": [5, 5]},\n"arena": {"width": -5, "depth": 9}}')
    status, out, err = command(*arguments.split())
    assert status != 0
    assert words in err
    assert len(err.splitlines()) < 8
    assert not out
    assert [path.name for path in Path().iterdir()] == ["bad.json"]


@pytest.mark.parametrize(("file", "typed"), [("mcsf", "./mcsf"), ("my lab.json", "'my lab.json'")])
def test_new_offers_a_command_that_runs_the_new_file(command, file, typed):
    assert command("new", "t_maze", file).out.endswith(f"rodent run {typed}\n")
    assert command("run", typed.strip("'"), "--steps", 1).out.startswith("T-maze")
