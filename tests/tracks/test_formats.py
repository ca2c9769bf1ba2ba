"""Every tool's file of one walk gives that walk, however it was saved."""

import csv
import hashlib
import io
import re

import numpy as np
import pandas as pd
import pytest

import rodent
from rodent.schemas.tracks import TrackOptions
from rodent.tracks.parsing import parse_tracks
from rodent.tracks.preparing import detections, prepare
from tests.tracks import files
from tests.tracks.files import FILES, IN_PIXELS, assert_is_the_walk, table, workbook

TEXTS = [name for name in FILES if name.endswith((".csv", ".txt"))]


@pytest.mark.parametrize("name", FILES)
def test_a_format_is_known_by_its_content(name, read):
    write, options = FILES[name]
    track = read(content := write(), "no_suffix", **options)
    assert_is_the_walk(track)
    assert (track.record.format, track.simulated) == (name.split(".")[0], False)
    assert (track.record.frames, track.record.rate_hz) == (8, 25)
    assert track.record.sha256 == hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize("name", FILES)
def test_what_a_file_lacks_is_asked_for(name, read):
    write, options = FILES[name]
    contents = parse_tracks(write()).contents()
    assert contents.has_times == ("fps" not in options)
    assert contents.has_unit == ("cm_per_pixel" not in options)
    for needed in options:
        with pytest.raises(rodent.RodentError, match=f"give {needed}"):
            read(write(), **options | {needed: None})


def each_cell(change):
    return lambda rows: [[change(cell) for cell in row] for row in rows]


def commas(cell):
    return cell.replace(".", ",") if re.fullmatch(r"[-\d:]+\.\d+", cell) else cell


def saved(rows, encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


SAVINGS = {
    "semicolons": lambda rows: saved(rows, delimiter=";"),
    "tabs": lambda rows: saved(rows, delimiter="\t"),
    "decimal commas": lambda rows: saved(each_cell(commas)(rows), delimiter=";"),
    "quoted decimal commas": lambda rows: saved(each_cell(commas)(rows)),
    "title rows": lambda rows: saved([["Cohort 2, day 1"], ["Saved", "2025-03-14"], [], *rows]),
    "blank rows": lambda rows: saved([r for row in rows for r in (row, [], [""] * len(row))]),
    "UTF-16": lambda rows: saved(rows, "utf-16", delimiter="\t"),
    "UTF-16 with no mark": lambda rows: saved(rows, "utf-16-le"),
    "UTF-8 with a mark": lambda rows: saved(rows, "utf-8-sig"),
    "Windows-1252": lambda rows: saved([["Température élevée"], *rows], "cp1252"),
    "upper case": lambda rows: saved(each_cell(str.upper)(rows)),
    "lower case": lambda rows: saved(each_cell(str.lower)(rows)),
    "padding": lambda rows: saved(each_cell(" {} ".format)(rows)),
    "trailing separators": lambda rows: saved([[*row, ""] for row in rows]),
    "a column of notes": lambda rows: saved([[*row, "note"] for row in rows if row]),
    "old line ends": lambda rows: saved(rows, lineterminator="\r"),
    "a workbook": lambda rows: workbook(Notes=[["Rat 7"]], Track=rows),
}


@pytest.mark.parametrize("name", TEXTS)
def test_a_table_may_be_saved_in_many_ways(name, read, subtests):
    write, options = FILES[name]
    encoding, separator = ("utf-16", ";") if name == "ethovision.txt" else ("utf-8", ",")
    rows = list(csv.reader(write().decode(encoding).splitlines(), delimiter=separator))
    for way, save in SAVINGS.items():
        with subtests.test(way):
            assert_is_the_walk(read(save(rows), **options))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,x,y\n0,1,5,2,5\n1,2,5,3,5", "line 2 has more cells.*semicolons"),
        ("time;x;y\n0;998;1\n1;1.002;2", "'1.002'.*decimals or thousands"),
        ("time;x;y\n0;1,5;1.250\n1;2,5;1.300", "decimals or thousands"),
        ("time;x;y\n0;1.234,5;1\n1;2;2", "row 2 has '1.234,5'.*thousands"),
        ("time,x,y\n0,1,1\n1,about 2,2", "row 3 has 'about 2' under 'x'"),
        ("time,x,y\n0,1,1\n2,2,2\n1,3,3", "goes back from 2 to 1"),
        ("time,x,y\n0,1,1\n0,2,2\n1,3,3", "time 0 has two positions"),
        ("time,x,y\n0,1,1\n,2,2\n1,3,3", "sample 2 has a position but no time"),
        ("note,time,x,y\n,1,1,1\n,2,2,2\nTotal,3,3,3", "line 4 is headed 'total'"),
        ("time (days),x,y\n0,1,1\n1,2,2", "times are in 'days'"),
        ("time,x (cm),y (mm)\n0,1,1\n1,2,2", "different units"),
        ("time,x,y,x,y\n0,1,1,5,5\n1,2,2,5,5", "more than one 'x'"),
        ("time,a,b\n0,1,1\n1,2,2", "x_column and y_column"),
        ("x,y\n1,1\n\n2,2", "line 3 is empty"),
        ("time,x,y\n0,1,1\n1,,", "fewer than two"),
        ("time,x,y\n", "no rows"),
        ("", "empty"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(text, cause, read):
    with pytest.raises(rodent.RodentError, match=f"Cannot read 'walk.csv' as a track: .*{cause}"):
        read(text, unit="cm")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Time (ms),X [mm],Y [mm]\n500,10,20\n2000,40,60", {}),
        ("t,x_m,y_m\n0,0.01,0.02\n1.5,0.04,0.06", {}),
        ("time,x,y\nms,cm,cm\n0,1,2\n1500,4,6", {}),
        ("time,x\uff08cm\uff09,y\uff08cm\uff09\n0,1,2\n1.5,4,6", {}),
        ("time x z\n0 1 2\n1.5 4 6", {"unit": "cm"}),
        ("time,x,y\n0:59:59,1,2\n1:00:00.5,4,6", {"unit": "cm"}),
        ("time,x,y\n2025-03-14 23:59:59,1,2\n2025-03-15 00:00:00.5,4,6", {"unit": "cm"}),
        ("frame,x,y\n10,1,2\n13,4,6", {"unit": "cm", "fps": 2}),
        ("rat,time,x,y\nann,0,1,2\nann,1.5,4,6\nend of trial,,,", {"unit": "cm"}),
        ("rat,time,x,y\na,0,9,9\nb,0,1,2\na,1,9,9\nb,1.5,4,6", {"unit": "cm", "animal": "B"}),
        (
            "Zeit,a,b\n0,1,2\n1.5,4,6",
            {"unit": "cm", "time_column": "zeit", "x_column": "a", "y_column": "b"},
        ),
    ],
)
def test_a_plain_table_has_many_spellings(text, options, read):
    placed = read(text, **options).placed(100, 100)
    rows = np.column_stack([placed.time, placed.x, placed.z])
    np.testing.assert_allclose(rows, [[0, 1, 2], [1.5, 4, 6]])


@pytest.mark.parametrize("columns", [(0, 1, 2, 3), (0, 4, 5), (1, 4, 5)])
@pytest.mark.parametrize("first_row", [0, 5])
def test_ethovision_s_upward_y_is_not_mirrored_whatever_was_exported(columns, first_row, read):
    rows = files.ethovision_rows()
    rows[5:] = [[row[column] for column in columns] for row in rows[5:]]
    assert rows[7][-1] == 29.75  # up from the centre, so near the top
    assert read(table(rows[first_row:], "-")).placed(100, 100).z[0] == 20.25


def test_each_sheet_of_a_workbook_is_an_animal(read):
    other = [*files.ethovision_rows()[:7], [0, 0, 1, 1], [1, 1, 2, 2]]
    content = workbook(**{"Arena 1": other, "Arena 2": files.ethovision_rows()})
    assert parse_tracks(content).contents().animals == ["Arena 1", "Arena 2"]
    assert_is_the_walk(read(content, animal="arena 2"))


def test_dataframes_and_parquet_are_read_as_their_csv_is(read):
    poses = pd.read_csv(io.BytesIO(files.deeplabcut_csv()), header=[0, 1, 2], index_col=0)
    assert_is_the_walk(rodent.read_track(poses, **IN_PIXELS))
    plain = pd.read_csv(io.BytesIO(files.plain()))
    assert_is_the_walk(rodent.read_track(plain.set_index("time")))
    assert_is_the_walk(read(plain.to_parquet()))
    assert_is_the_walk(read(plain.astype(str).to_parquet()))


def test_a_file_is_parsed_once_and_prepared_many_times():
    raw = parse_tracks(files.deeplabcut_csv(), name="C:\\videos\\rat7.csv")
    contents = raw.contents()
    assert (contents.body_parts, contents.default_body_part) == (["nose", "center"], "center")
    np.testing.assert_array_equal(detections(raw.choose(), 0.6), files.PIXELS)
    nose = prepare(raw, TrackOptions(**IN_PIXELS, body_part="Nose", min_likelihood=0.2))
    assert nose.to_dataframe()["x"].tolist()[2:5] == [74, 398.5, 98]
    assert (nose.record.file, nose.record.body_part) == ("rat7.csv", "nose")
    assert_is_the_walk(prepare(raw, TrackOptions(**IN_PIXELS)))
    with pytest.raises(rodent.RodentError, match="Did you mean 'nose'"):
        prepare(raw, TrackOptions(**IN_PIXELS, body_part="noze"))
    with pytest.raises(rodent.RodentError, match="Lower min_likelihood"):
        prepare(raw, TrackOptions(**IN_PIXELS, min_likelihood=0.99))


def test_zeros_mean_not_detected_at_any_threshold(read):
    assert_is_the_walk(
        read(files.deeplabcut_two_animals(), **IN_PIXELS, animal="bob", min_likelihood=0)
    )


def test_what_a_file_states_wins_except_in_nwb(read):
    with pytest.warns(rodent.RodentWarning, match="(fps|unit) is not used"):
        assert_is_the_walk(read(files.plain(), fps=50, unit="m"))
    assert read(files.nwb_position(), fps=50).placed(100, 100).time[-1] == 7 / 50


@pytest.mark.parametrize("suffix", [".csv", ".json", ".parquet", ".nwb"])
def test_an_exported_run_keeps_its_arenas_and_passages(suffix, tmp_path):
    exp = rodent.experiment("home_cage_open_field")
    run = exp.run(4000)
    assert any(event["type"] == "passage" for event in run.events)
    track = rodent.read_track(run.export(tmp_path / f"run{suffix}"))
    again, columns = exp.analyse(track), ["time", "x", "z", "arena", "region"]
    assert track.simulated
    assert again.to_dataframe()[columns].equals(run.to_dataframe()[columns])
    assert again.summary()["distance_cm"] == pytest.approx(run.summary()["distance_cm"])
