"""Paths, heat maps and stimulus fields, drawn over the arena."""

import io
import itertools
import textwrap
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize, PowerNorm
from matplotlib.figure import Figure
from shapely import affinity

from rodent.analysis.drawing import DATA_LAYER, INK, MARK_LAYER, draw_arena, shape_patch, with_gaps
from rodent.analysis.occupancy import occupancy
from rodent.analysis.tables import Array
from rodent.errors import RodentError, shorten
from rodent.files import PICTURE_SUFFIXES, PathLike, check_destination, replacing
from rodent.geometry import Plan, whole_plan
from rodent.schemas import Document

PATH_PIECES = 300
FIELD_COLOURS = {"light": "YlOrBr", "sound": "Purples", "odour": "Greens"}
_SIDE_INCHES = 6.0


class Picture(Figure):
    """A figure that shows itself in a notebook, and that pyplot does not keep alive."""

    def _repr_png_(self) -> bytes:
        content = io.BytesIO()
        self.savefig(content, format="png")
        return content.getvalue()


def plot_plan(document: Document, path: PathLike | None, ax: Axes | None) -> Figure:
    """Draw the arena and the rat's start."""
    ax, _ = begin(document, document.name, ax)
    mark(ax, document.rat.start, "o", "white", "start")
    return finish(ax, path)


def plot_reach(
    document: Document, unreachable: Mapping[str, shapely.Geometry], path: PathLike | None
) -> Figure:
    """Draw the arenas, shading in each the floor where the body would fit and cannot get to."""
    ax, plan = begin(document, document.name, None)
    parts = [
        affinity.translate(part, *plan.island(name)[1:3]) for name, part in unreachable.items()
    ]
    sealed = shapely.union_all(parts).buffer(document.rat.radius)
    if not sealed.is_empty:
        style = {"facecolor": "#d6454533", "edgecolor": "#d64545", "hatch": "///", "lw": 0}
        ax.add_patch(shape_patch(sealed, zorder=DATA_LAYER, label="unreachable", **style))
    mark(ax, document.rat.start, "o", "white", "start")
    return finish(ax, path)


def plot_path(
    document: Document,
    track: Array,
    title: str,
    path: PathLike | None,
    ax: Axes | None,
    open_doors: Iterable[str] | None = None,
    jumps: Sequence[int] = (),
) -> Figure:
    """Draw a track of (time, x, z) rows, coloured by time, with a gap after each row in `jumps`."""
    ax, _ = begin(document, title, ax, open_doors)
    track = with_gaps(track, jumps)
    cuts = np.unique(np.linspace(0, len(track) - 1, PATH_PIECES + 1).astype(int))
    pieces = [track[first : last + 1, 1:] for first, last in itertools.pairwise(cuts)]
    line = LineCollection(pieces, cmap="viridis", linewidths=0.9, alpha=0.85, zorder=DATA_LAYER)
    line.set_array(track[cuts[:-1], 0])
    line.set_norm(Normalize(0, track[-1, 0] or 1))
    ax.add_collection(line, autolim=False)
    mark(ax, track[0, 1:], "o", "white", "start")
    mark(ax, track[-1, 1:], "s", INK, "end")
    _colour_bar(ax, line, "Time (s)")
    return finish(ax, path)


def plot_heatmap(
    document: Document,
    track: Array,
    title: str,
    path: PathLike | None,
    ax: Axes | None,
    open_doors: Iterable[str] | None = None,
) -> Figure:
    """Draw the seconds spent in each square of the floor."""
    ax, plan = begin(document, title, ax, open_doors)
    seconds, cell = occupancy(plan.arena, track)
    image = fill_floor(ax, plan, np.ma.masked_equal(seconds, 0), "YlOrRd", seconds.max(), 0.5)
    _colour_bar(ax, image, f"Seconds in each {cell:.2g} cm square")
    return finish(ax, path)


def plot_field(
    document: Document,
    exposure: Array,
    kind: str,
    title: str,
    open_doors: Iterable[str],
    path: PathLike | None,
    ax: Axes | None,
) -> Figure:
    """Draw a (z, x) grid of exposures."""
    ax, plan = begin(document, title, ax, open_doors)
    image = fill_floor(ax, plan, exposure, FIELD_COLOURS[kind], exposure.max(), 1.0)
    _colour_bar(ax, image, "Exposure (0 to 1)")
    return finish(ax, path)


def begin(
    document: Document, title: str, ax: Axes | None, open_doors: Iterable[str] | None = None
) -> tuple[Axes, Plan]:
    """Draw the arena, on a new figure of its shape unless axes are given."""
    if ax is None:
        arena = whole_plan(document).arena
        scale = _SIDE_INCHES / max(arena.width, arena.depth)
        size = max(arena.width * scale, 4) + 1.4, max(arena.depth * scale, 1.5) + 1.2
        ax = Picture(size, dpi=130, layout="compressed").add_subplot()
    elif not isinstance(ax, Axes):
        raise RodentError(f"ax must be one matplotlib Axes, such as axes[0], not {shorten(ax)}.")
    ax.set_title(textwrap.fill(title, 70, max_lines=2), fontsize=10, parse_math=False)
    return ax, draw_arena(ax, document, open_doors)


def mark(ax: Axes, point: Iterable[float], marker: str, colour: str, label: str) -> None:
    x, z = point
    ax.scatter(x, z, 45, colour, marker=marker, edgecolors=INK, zorder=MARK_LAYER, label=label)


def finish(ax: Axes, path: PathLike | None) -> Figure:
    """Add the legend, and save the figure if a file is named."""
    if ax.get_legend_handles_labels()[0]:
        ax.legend(
            loc="upper center", ncols=6, frameon=False, fontsize=8, handletextpad=0.4,
            bbox_to_anchor=(0.5, 0), borderaxespad=4,
        )  # fmt: skip
    return save(ax, path)


def save(ax: Axes, path: PathLike | None) -> Figure:
    """Return the figure of some axes, having saved it if a file is named."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    if path is not None:
        with replacing(check_destination(path, PICTURE_SUFFIXES)) as scratch:
            figure.savefig(scratch)
    return figure


def fill_floor(
    ax: Axes, plan: Plan, values: Array, colours: str, highest: float, gamma: float
) -> ScalarMappable:
    image = ax.imshow(
        values,
        cmap=colours,
        norm=PowerNorm(gamma, 0, highest or 1),
        extent=(0, plan.arena.width, plan.arena.depth, 0),
        interpolation="nearest",
        zorder=DATA_LAYER,
    )
    image.set_clip_path(shape_patch(plan.floor, transform=ax.transData))
    return image


def _colour_bar(ax: Axes, shown: ScalarMappable, label: str) -> None:
    bar = ax.figure.colorbar(shown, ax=ax, shrink=0.7, aspect=28)
    bar.set_label(label, fontsize=8)
    bar.ax.tick_params(labelsize=8)
    bar.outline.set_visible(False)
