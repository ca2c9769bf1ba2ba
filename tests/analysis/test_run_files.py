import json

import pandas as pd
import pytest

import rodent
from rodent.analysis import tables


@pytest.fixture
def run(two_rooms):
    """A run with ids that a careless reader takes for a number, a null and a formula."""
    for region, name in zip(two_rooms["arena"]["regions"], ("-A1", "NA", "007"), strict=True):
        region["id"] = name
    two_rooms["stimuli"][0]["id"] = "-lamp"
    two_rooms["name"] = "Zwei Räume 部屋"
    return rodent.experiment(two_rooms).run(2000, changes={5: {"stimuli": {"tone": True}}})


def assert_same(loaded, run):
    assert loaded.digest() == run.digest()
    assert (loaded.summary(), loaded.events) == (run.summary(), run.events)
    assert loaded.provenance == run.provenance
    pd.testing.assert_frame_equal(loaded.to_dataframe(), run.to_dataframe(), check_exact=True)


@pytest.mark.parametrize("name", ["run.csv", "run.json", "run.parquet", "RUN.CSV"])
def test_a_run_comes_back_whole(run, tmp_path, name):
    assert {"-A1", "NA", "007"} == set(run.to_dataframe()["region"])
    loaded = rodent.load_run(run.export(tmp_path / name))
    assert_same(loaded, run)
    assert_same(rodent.load_run(loaded.export(tmp_path / "again.parquet")), run)


@pytest.mark.parametrize("suffix", [".csv", ".json", ".parquet"])
def test_a_run_without_sources_comes_back(two_rooms, tmp_path, suffix):
    run = rodent.experiment(two_rooms | {"stimuli": []}).run(5)
    assert_same(rodent.load_run(run.export(tmp_path / f"run{suffix}")), run)


def test_a_csv_is_a_plain_table_without_formulas(run, tmp_path):
    table = pd.read_csv(run.export(tmp_path / "run.csv"), keep_default_na=False, dtype=str)
    assert len(table) == 2001
    texts = [*table.columns, *table["region"], *table["dominant_source"]]
    assert not any(text.startswith(("-", "=", "+", "@")) for text in texts)


def _with_semicolons(text):
    names, rows = text.split("\n", 1)
    return names.replace(",", ";") + "\n" + rows.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", "\t"),
        lambda text: "Rat 7, second trial\n\n" + text + "\n,,,\n\n",
        lambda text: (
            text.replace("true", "TRUE").replace("false", "FALSE").replace("step,", "Step,")
        ),
        lambda text: text.replace(",", ", ").replace("NA", "na").replace("\n1,", "\n1.0,"),
        _with_semicolons,
    ],
)
def test_a_csv_saved_again_by_a_spreadsheet_reads_the_same(run, tmp_path, resave):
    path = run.export(tmp_path / "run.csv")
    path.write_bytes(resave(path.read_text()).encode())
    assert_same(rodent.load_run(path), run)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda lines: lines[:-5], "has 1,996 rows, and should have 2,001"),
        (lambda lines: [lines[0], *lines[:0:-1]], "not in the order of their steps"),
        (lambda lines: [lines[0].replace(",z,", ",y,"), *lines[1:]], "no column 'z'"),
        (lambda lines: [lines[0], lines[1].replace(",25,", ",,", 1), *lines[2:]], "'x' has empty"),
        (lambda lines: [lines[0], lines[1].replace(",25,", ",inf,"), *lines[2:]], "not a finite"),
        (lambda lines: [lines[0], lines[1].replace(",25,", ",n/a,"), *lines[2:]], "'x'.*'n/a'"),
        (lambda lines: [line.replace("007", "7") for line in lines], "'region' holds '7'"),
        (lambda lines: ["hello"], "names the columns"),
    ],
)
def test_a_damaged_csv_is_refused_with_the_cause(run, tmp_path, damage, words):
    path = run.export(tmp_path / "run.csv")
    path.write_text("\n".join(damage(path.read_text().splitlines())))
    with pytest.raises(rodent.RodentError, match=words):
        rodent.load_run(path)


def test_a_csv_needs_its_own_header_file(run, tmp_path):
    run.export(tmp_path / "run.csv")
    rodent.experiment(run.provenance["document"], seed=99).run(2000).export(tmp_path / "other.csv")
    (tmp_path / "other.meta.json").replace(tmp_path / "run.meta.json")
    with pytest.raises(rodent.RodentError, match="from another run"):
        rodent.load_run(tmp_path / "run.csv")
    with pytest.raises(rodent.RodentError, match=r"without 'other\.meta\.json'"):
        rodent.load_run(tmp_path / "other.csv")


@pytest.mark.parametrize("suffix", [".json", ".parquet", ".txt"])
@pytest.mark.parametrize("content", [b"", b"[1]", b'{"arena": {}}', b"\xff\x00PAR1"])
def test_other_files_are_refused(tmp_path, suffix, content):
    (tmp_path / f"other{suffix}").write_bytes(content)
    with pytest.raises(rodent.RodentError, match="Cannot read"):
        rodent.load_run(tmp_path / f"other{suffix}")


def test_a_later_format_is_refused_by_name(run, tmp_path):
    path = run.export(tmp_path / "run.json")
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"schema_version": 2}))
    with pytest.raises(rodent.RodentError, match=r"format version 2.*Upgrade"):
        rodent.load_run(path)


def test_a_summary_alone_is_kept_as_json(exp, tmp_path):
    run = exp.run(50, summary_only=True)
    assert rodent.load_run(run.export(tmp_path / "run.json")).summary() == run.summary()
    with pytest.raises(rodent.RodentError, match=r"Export it as \.json"):
        run.export(tmp_path / "run.csv")


def test_a_write_that_fails_midway_leaves_the_old_files(run, exp, tmp_path, monkeypatch):
    def fill_the_disk(columns, path):
        path.write_text("step,ti")
        raise OSError(28, "No space left on device")

    run.export(tmp_path / "run.csv")
    monkeypatch.setattr(tables, "write_csv", fill_the_disk)
    with pytest.raises(rodent.RodentError, match="No space left"):
        exp.run(5).export(tmp_path / "run.csv")
    assert {path.name for path in tmp_path.iterdir()} == {"run.csv", "run.meta.json"}
    assert_same(rodent.load_run(tmp_path / "run.csv"), run)


@pytest.mark.parametrize(("row", "time"), [(0, -1e6), (5, 1e6)])
def test_a_run_whose_times_go_backward_is_refused(row, time, tmp_path):
    path = rodent.experiment("open_field").run(steps=10).export(tmp_path / "run.json")
    content = json.loads(path.read_bytes())
    content["rows"]["time"][row] = time
    path.write_text(json.dumps(content))
    with pytest.raises(rodent.RodentError, match="times go backward"):
        rodent.load_run(path)
