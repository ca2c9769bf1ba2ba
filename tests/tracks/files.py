"""One short walk, written as each tracking tool writes it."""

import io
import pickle
from datetime import UTC, datetime

import h5py
import numpy as np
import openpyxl

FPS, CM_PER_PIXEL, SIDE = 25, 0.25, 100
TIME = np.arange(8) / FPS
WALK = np.column_stack([10.5 + 3 * np.arange(8), 20.25 + 4 * np.arange(8)])
"""Centimetres from the top left of a 100 cm floor: 5 cm a frame."""
LOST = 3
PIXELS = np.where(np.arange(8)[:, None] == LOST, np.nan, WALK / CM_PER_PIXEL)
IN_PIXELS = {"fps": FPS, "cm_per_pixel": CM_PER_PIXEL}


def assert_is_the_walk(track):
    placed = track.placed(SIDE, SIDE)
    np.testing.assert_allclose(placed.time, TIME, atol=1e-9)
    np.testing.assert_allclose(np.column_stack([placed.x, placed.z]), WALK)
    assert np.flatnonzero(~track.to_dataframe()["detected"]).tolist() == [LOST]


def table(rows, missing="", separator=",", end="\n"):
    cells = ([missing if cell != cell else str(cell) for cell in row] for row in rows)
    return "".join(separator.join(row) + end for row in cells).encode()


def workbook(**sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(["-" if cell != cell else cell for cell in row])
    book.save(file)
    return file.getvalue()


def hdf5(fill):
    with h5py.File(file := io.BytesIO(), "w") as content:
        fill(content)
    return file.getvalue()


def _poses():
    """A nose, and a centre whose lost frame is a wild and unlikely guess."""
    centre = np.column_stack([PIXELS, np.full(8, 0.95)])
    centre[LOST] = 390.5, 2.5, 0.25
    return np.hstack([centre + np.array([8, 0, 0]), centre])


_COLUMNS = [
    ("net", part, coord) for part in ("nose", "center") for coord in ("x", "y", "likelihood")
]


def deeplabcut_csv():
    levels = zip(("scorer", "bodyparts", "coords"), zip(*_COLUMNS, strict=True), strict=True)
    head = [[level, *names] for level, names in levels]
    return table([*head, *([n, *row] for n, row in enumerate(_poses()))])


def deeplabcut_two_animals():
    head = [
        ["scorer", *["net"] * 6],
        ["individuals", *["ann"] * 3, *["bob"] * 3],
        ["bodyparts", *["center"] * 6],
        ["coords", *["x", "y", "likelihood"] * 2],
    ]
    bob = np.nan_to_num(np.column_stack([PIXELS, PIXELS[:, 0] * 0 + 0.95]))
    return table([*head, *([n, 5.5, 6.5, 0.95, *row] for n, row in enumerate(bob))])


def deeplabcut_hdf5(names=None):
    def fill(file):
        rows = np.zeros(8, [("index", "i8"), ("values_block_0", "f8", 6)])
        rows["index"], rows["values_block_0"] = range(8), _poses()
        group = file.create_group("df_with_missing")
        group.attrs["pandas_type"] = np.bytes_("frame_table")
        group["table"] = rows
        group["table"].attrs["values_block_0_kind"] = np.bytes_(names or pickle.dumps(_COLUMNS, 0))

    return hdf5(fill)


def deeplabcut_fixed_hdf5():
    def fill(file):
        group = file.create_group("df_with_missing")
        group.attrs.update(pandas_type=np.bytes_("frame"), nblocks=1)
        group["axis1"], group["block0_values"] = np.arange(8), _poses()
        for level, names in enumerate(zip(*_COLUMNS, strict=True)):
            texts, codes = np.unique(np.array(names, "S"), return_inverse=True)
            group[f"block0_items_level{level}"], group[f"block0_items_label{level}"] = texts, codes

    return hdf5(fill)


def sleap_hdf5():
    def fill(file):
        file["tracks"] = np.stack([PIXELS.T + 8, PIXELS.T], axis=1)[None]
        file["node_names"], file["track_names"] = [b"nose", b"thorax"], [b"track_0"]

    return hdf5(fill)


def sleap_frames_first_hdf5():
    """Two animals and two nodes, so that only the names of the axes tell them apart."""

    def fill(file):
        file["tracks"], file["point_scores"] = np.ones((8, 2, 2, 2)), np.ones((8, 2, 2))
        file["tracks"][:, 1, 1], file["point_scores"][LOST] = np.nan_to_num(PIXELS), 0
        file["tracks"].attrs["dims"] = '["frame", "track", "node", "xy"]'
        file["point_scores"].attrs["dims"] = '["frame", "track", "node"]'
        file["node_names"], file["track_names"] = [b"nose", b"thorax"], [b"ann", b"bob"]

    return hdf5(fill)


def sleap_csv():
    nodes = [f"{node}.{coord}" for node in ("nose", "thorax") for coord in ("x", "y", "score")]
    rows = [["track_0", n, 0.9, x + 8, y, 0.8, x, y, 0.4] for n, (x, y) in enumerate(PIXELS)]
    del rows[LOST]
    return table([["track", "frame_idx", "instance.score", *nodes], *rows])


def ethovision_rows():
    x, y = (PIXELS * CM_PER_PIXEL - SIDE / 2).T.tolist()
    return [
        ["Number of header lines:", 7],
        ["Experiment", "Größe"],
        ["Trial name", "Trial     1"],
        ["Start time", "14.03.2025 09:30:00"],
        [],
        ["Trial time", "Recording time", "X center", "Y center", "X nose", "Y nose", "Area"],
        ["s", "s", "cm", "cm", "cm", "cm", "cm²"],
        *([round(t + 2, 2), t, a, -b, a + 2, -b, 61.5] for t, a, b in zip(TIME, x, y, strict=True)),
    ]


def ethovision_text():
    rows = [[f'"{c}"' if isinstance(c, str) else c for c in row] for row in ethovision_rows()]
    return table(rows, '"-"', ";", ";\r\n").decode().encode("utf-16")


def anymaze():
    head = ["Time", "Centre position X", "Centre position Y", "Head position X", "Head position Y"]
    rows = ([f"0:00:{t:06.3f}", x, y, x + 8, y] for t, (x, y) in zip(TIME, PIXELS, strict=True))
    return table([head, *rows], "#N/A")


def eztrack():
    head = ["", "File", "Location_Thresh", "Start_Frame", "Frame", "X", "Y", "Distance_px"]
    return table([head, *([n, "rat.avi", 99.5, 0, n, *xy, 20] for n, xy in enumerate(PIXELS))])


def plain():
    rows = np.column_stack([TIME, PIXELS * CM_PER_PIXEL])
    return table([["time", "x (cm)", "y (cm)"], *rows], "NaN")


def nwb_position():
    from pynwb import NWBHDF5IO, NWBFile, behavior

    content = NWBFile("A walk", "walk", datetime(2025, 3, 14, tzinfo=UTC))
    series = behavior.SpatialSeries(
        name="led",
        data=PIXELS - 40,
        conversion=CM_PER_PIXEL / 100,
        offset=0.1,
        reference_frame="top left",
        timestamps=TIME + 5,
    )
    content.create_processing_module("behavior", "A walk").add(behavior.Position(series))
    with NWBHDF5IO(file=h5py.File(file := io.BytesIO(), "w"), mode="w") as writer:
        writer.write(content)
    return file.getvalue()


def nwb_pose():
    """Its times are frame numbers, as a converter writes when it cannot find the video."""

    def fill(file):
        file.attrs["nwb_version"] = "2.7.0"
        pose = file.create_group("processing/behavior/PoseEstimation")
        pose.attrs["neurodata_type"] = "PoseEstimation"
        for part, values in (("nose", _poses()[:, :3]), ("center", _poses()[:, 3:])):
            series = pose.create_group(part)
            series.attrs["neurodata_type"] = "PoseEstimationSeries"
            series["data"], series["confidence"] = values[:, :2], values[:, 2]
            series["data"].attrs["unit"], series["timestamps"] = "pixels", np.arange(8.0)

    return hdf5(fill)


FILES = {
    "deeplabcut.csv": (deeplabcut_csv, IN_PIXELS),
    "deeplabcut.two.csv": (deeplabcut_two_animals, IN_PIXELS | {"animal": "bob"}),
    "deeplabcut.h5": (deeplabcut_hdf5, IN_PIXELS),
    "deeplabcut.fixed.h5": (deeplabcut_fixed_hdf5, IN_PIXELS),
    "sleap.h5": (sleap_hdf5, IN_PIXELS),
    "sleap.frames_first.h5": (sleap_frames_first_hdf5, IN_PIXELS | {"animal": "bob"}),
    "sleap.csv": (sleap_csv, IN_PIXELS),
    "ethovision.txt": (ethovision_text, {}),
    "ethovision.xlsx": (lambda: workbook(Track=ethovision_rows()), {}),
    "anymaze.csv": (anymaze, {"cm_per_pixel": CM_PER_PIXEL}),
    "eztrack.csv": (eztrack, IN_PIXELS),
    "table.csv": (plain, {}),
    "nwb.nwb": (nwb_position, {}),
    "nwb.pose.nwb": (nwb_pose, IN_PIXELS),
}
"""Each is named for its format, and comes with the options that it needs."""
