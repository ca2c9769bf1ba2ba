"""Files that would run code, reach other files, or unpack without bound."""

import io
import pickle
import random
import time
import zipfile

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import rodent
from rodent.tracks.parsing import parse_tracks
from tests.tracks import files
from tests.tracks.files import FILES, IN_PIXELS, hdf5, table, workbook

SHAPE = (1, 2, 1, 8)


def refusal(content, **limit):
    started = time.process_time()
    with pytest.raises(rodent.RodentError) as refused:
        parse_tracks(content, **limit)
    assert time.process_time() - started < 5
    return str(refused.value)


def sleap(add_tracks, nodes=1):
    def fill(file):
        file["node_names"] = [f"node{number}".encode() for number in range(nodes)]
        add_tracks(file)

    return hdf5(fill)


def test_nothing_is_unpickled(tmp_path, read):
    class Hostile:
        def __reduce__(self):
            return (tmp_path / "left behind").touch, ()

    hostile = pickle.dumps(Hostile(), 0)
    pickle.loads(hostile)
    (tmp_path / "left behind").unlink()  # so it would have worked

    assert "never loaded" in refusal(files.deeplabcut_hdf5(hostile))
    assert "never loaded" in refusal(pickle.dumps(Hostile()))
    assert "names columns x and y" in refusal(hostile)
    with h5py.File(content := io.BytesIO(files.deeplabcut_hdf5()), "a") as file:
        for name in ("non_index_axes", "values_cols", "info"):  # pandas would load these
            file["df_with_missing"].attrs[name] = np.bytes_(hostile)
    files.assert_is_the_walk(read(content.getvalue(), **IN_PIXELS))
    assert not (tmp_path / "left behind").exists()


def test_hdf5_cannot_reach_another_file(tmp_path):
    (other := tmp_path / "other.h5").write_bytes(sleap(lambda f: f.update(tracks=np.ones(SHAPE))))
    assert parse_tracks(other).contents().rows == 8

    def virtual(file):
        layout = h5py.VirtualLayout(SHAPE, float)
        layout[:] = h5py.VirtualSource(other, "tracks", SHAPE)
        file.create_virtual_dataset("tracks", layout)

    for add in (
        virtual,
        lambda file: file.update(tracks=h5py.ExternalLink(other, "tracks")),
        lambda file: file.update(
            to=h5py.ExternalLink(other, "/"), tracks=h5py.SoftLink("/to/tracks")
        ),
        lambda file: file.create_dataset("tracks", SHAPE, float, external=[(other, 0, 128)]),
    ):
        assert "another file, which is never opened" in refusal(sleap(add))


@pytest.mark.parametrize(
    ("shape", "layout", "cause"),
    [
        ((1, 2, 1, 10**10), {"chunks": True}, "unpacks to more"),
        ((1000, 2, 1, 10**7), {"chunks": True}, "unpacks to more"),
        ((1, 2, 1, 10**7), {"chunks": (1, 1, 1, 1)}, "unpacks to more"),
        ((20, 2, 1, 1), {"chunks": (1, 1, 1, 10**8), "maxshape": (None,) * 4}, "unpacks to more"),
        ((4000, 2, 4000, 0), {}, "16,000,000 body parts"),
    ],
)
def test_an_hdf5_bomb_is_refused(shape, layout, cause):
    bomb = sleap(lambda file: file.create_dataset("tracks", shape, float, **layout), shape[2])
    assert len(bomb) < 1e6
    assert cause in refusal(bomb)


def rewritten(content, member, change):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if member in name else old.read(name))
    return file.getvalue()


def test_a_workbook_bomb_is_refused():
    book = workbook(Track=[["time", "x", "y"], [0, 1, 1], [1, 2, 2]])
    padded = rewritten(book, "sheet1", lambda xml: xml + b" " * 20_000_000)
    assert "unpacks to more than the limit of 10 MB" in refusal(padded, most_bytes=10_000_000)
    far = rewritten(book, "sheet1", lambda xml: xml.replace(b'row r="3"', b'row r="900000000"'))
    assert "more rows than Excel allows" in refusal(far)
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    laughs = f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e10;</a>'
    assert "damaged" in refusal(rewritten(book, "sheet1", lambda _: laughs))


def test_a_text_that_parquet_repeats_is_not_spelt_out():
    rows = 1_000_000
    long = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), ["a" * 1_000_000])
    parquet.write_table(pa.table({"x": long, "y": np.zeros(rows)}), file := io.BytesIO())
    assert "not a plain number" in refusal(file.getvalue())


def test_the_limits(read):
    assert "the limit is 1 MB" in refusal(b"0" * 2_000_000, most_bytes=1_000_000)
    assert "over 5,000 columns" in refusal(table([["x", "y", *range(5000)], [1, 1]]))
    with pytest.raises(rodent.RodentError, match="limit is 20,000,000"):
        read("frame,x,y\n0,1,1\n1,1,1\n1e15,2,2", **IN_PIXELS)
    with pytest.raises(rodent.RodentError, match="Lower rate_hz"):
        read("time,x,y\n0,1,1\n1e6,2,2", unit="cm", rate_hz=1000).placed(100, 100)


def test_names_are_short_and_printable():
    rows = pd.DataFrame({"animal": ["\x1b[2Jann", "b" * 1000], "x": 1, "y": 1})
    assert parse_tracks(rows).contents().animals == ["[2Jann", "b" * 255]
    assert "two tracks named 'ann'" in refusal(rows.assign(animal=["ann", "ann\x07"]))


def test_what_is_no_track_says_so(tmp_path):
    assert "No such file" in refusal(tmp_path / "absent.csv")
    assert "not a file" in refusal(tmp_path)
    assert "not an exported run" in refusal(b'{"x": [1]}')
    assert "not from DeepLabCut or SLEAP" in refusal(hdf5(lambda file: None))
    assert "SLEAP project" in refusal(hdf5(lambda file: file.update(pred_points=[1])))
    blosc = {"shape": SHAPE, "dtype": float, "compression": 32001, "allow_unknown_filter": True}
    assert "needs a plug-in" in refusal(sleap(lambda file: file.create_dataset("tracks", **blosc)))
    assert "Unpack it" in refusal(b"\x1f\x8b\x08")


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(name, read):
    write, options = FILES[name]
    content, chance, refused = write(), random.Random(0), 0
    for _ in range(12):
        at = chance.randrange(len(content))
        for damaged in (content[:at], content[:at] + content[at + chance.randint(1, 9) :]):
            try:
                read(damaged, **options)
            except rodent.RodentError:
                refused += 1
    assert refused
