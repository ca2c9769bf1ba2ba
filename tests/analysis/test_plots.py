import numpy as np
import pytest
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

import rodent


def test_the_path_is_drawn_through_every_row_with_z_downward(exp):
    run = exp.run(1000)
    ax = run.plot().axes[0]
    (path,) = (
        c for c in ax.collections if isinstance(c, LineCollection) and c.get_array() is not None
    )
    pieces = path.get_segments()
    drawn = np.concatenate([pieces[0][:1], *(piece[1:] for piece in pieces)])
    assert np.array_equal(drawn, run.to_dataframe()[["x", "z"]])
    assert ax.yaxis_inverted()
    assert "simulated" in ax.get_title()


def test_the_heat_map_puts_the_time_where_the_rat_was(exp):
    exp.rat.start = [11, 71]
    seconds = exp.start().step(50, action=[0, 0]).to_run().heatmap().axes[0].images[0].get_array()
    assert seconds[71 // 2, 11 // 2] == seconds.sum() == pytest.approx(5)


@pytest.mark.parametrize("stimulus", ["odour", "food"])
def test_a_stimulus_map_shows_what_sense_gives(exp, stimulus):
    field = exp.stimulus_map(stimulus, after_steps=300).axes[0].images[0].get_array()
    assert field[180, 240] == pytest.approx(
        exp.sense([240.5 / 3, 180.5 / 3], after_steps=300)["food"][0]
    )
    assert field[180, 240] > 0.1


@pytest.mark.parametrize("name", rodent.templates())
def test_each_preset_is_drawn_with_its_labels_on_the_axes_given(name):
    exp, figure = rodent.experiment(name), Figure()
    assert exp.plot(ax=figure.add_subplot()) is figure
    labels = sorted(text.get_text() for text in figure.axes[0].texts)
    linked = exp.document.every_arena if exp.arenas else []
    arenas = [f"{arena.label}, {arena.width:g} x {arena.depth:g} cm" for arena in linked]
    assert labels == sorted([*arenas, *(region.label for region in exp.regions.values())])


def test_labels_are_never_read_as_mathematics(exp, tmp_path):
    exp.name = exp.regions["west"].label = r"$\nosuch{$"
    exp.run(1).plot(tmp_path / "run.png")
    assert (tmp_path / "run.png").read_bytes().startswith(b"\x89PNG")


def test_an_unknown_picture_format_is_refused(exp, tmp_path):
    with pytest.raises(rodent.RodentError, match=r"end its name in \.png"):
        exp.plot(tmp_path / "plan.docx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("picture", ["plot", "heatmap"])
@pytest.mark.parametrize(("changes", "opacity"), [(None, 1), ({5: {"doors": {"gate": True}}}, 0)])
def test_a_door_is_drawn_closed_only_if_it_never_opened(exp, picture, changes, opacity):
    exp.doors["gate"].open = False
    with pytest.warns(rodent.RodentWarning, match="region-unreachable"):
        run = exp.run(10, changes=changes)
    ax = getattr(run, picture)().axes[0]
    _, doors = (c for c in ax.collections if isinstance(c, PolyCollection))
    assert doors.get_facecolor()[:, 3].sum() == opacity
