"""A study's pictures: a panel for each read-out, or a heat map for each group."""

import math
import textwrap
from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator, PercentFormatter

from rodent.analysis.drawing import INK, draw_arena
from rodent.analysis.plots import Picture, fill_floor
from rodent.geometry import whole_plan
from rodent.schemas import Document
from rodent.schemas.study_results import Interval, Measured, ReadoutResult, StudyRecord
from rodent.studies import wording

# The control is grey. The next six are Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = (
    *("#6b7280", "#0072b2", "#d55e00", "#009e73", "#cc79a7"),
    *("#e69f00", "#56b4e9", "#6a3d9a", "#8c510a", "#a3a500"),
)
_FAINT, _GRID = "#9aa0a8", "#e9ebee"
_WIDTH_INCHES = {1: 6.8, 2: 9.2, 3: 10.2}  # by the panels across
_TICKS = (2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000)


def plot_power(record: StudyRecord, readouts: Sequence[ReadoutResult]) -> Figure:
    sizes, target = record.sizes, record.plan.power.target

    def draw(ax: Axes, readout: ReadoutResult) -> None:
        ax.axhline(target, color=INK, linewidth=0.7, linestyle="--")
        ax.plot(sizes, readout.false_positive_rate, ":", color=COLOURS[0], linewidth=1.3)
        for colour, comparison in zip(COLOURS[1:], readout.comparisons, strict=False):
            values, lows, highs = zip(
                *((p.value, p.low, p.high) for p in comparison.power), strict=True
            )
            ax.fill_between(sizes, lows, highs, color=colour, alpha=0.2, linewidth=0)
            ax.vlines(sizes, lows, highs, color=colour, alpha=0.3, linewidth=1)
            ax.plot(sizes, values, ".-", color=colour, linewidth=1.5, markersize=4)
        ticks = [tick for tick in _TICKS if sizes[0] <= tick <= sizes[-1]]
        ticks = sizes if len(ticks) < 3 else ticks
        ax.set(xscale="log", ylim=(0, 1.03), xlabel="Animals a group", ylabel="Chance to detect")
        ax.set_xticks(ticks, list(map(str, ticks)))
        ax.xaxis.set_minor_locator(NullLocator())
        ax.yaxis.set_major_formatter(PercentFormatter(1, symbol=" %"))
        _title(ax, readout.label)

    keys = [_key(name, colour, "-") for name, colour in zip(_names(record), COLOURS, strict=False)][
        1:
    ]
    keys += [_key(f"{wording.percent(target)} power", INK, "--", linewidth=0.7)]
    keys += [_key("control against control", COLOURS[0], ":")]
    heading = f"Power against the control, at alpha {record.test_alpha:.3g}"
    return _panels(record, readouts, draw, heading, keys, 2.7)


def plot_groups(record: StudyRecord, readouts: Sequence[ReadoutResult]) -> Figure:
    def draw(ax: Axes, readout: ReadoutResult) -> None:
        for row, (colour, measured) in enumerate(zip(COLOURS, readout.groups, strict=False)):
            _draw_animals(ax, row - 0.12, measured, colour)
            _draw_interval(ax, row + 0.28, measured.cohort.mean, INK, "D", 3.5)
        _name_rows(ax, _names(record))
        if readout.kind == "choice":
            ax.set_xlim(-0.08, 1.08)
        elif ax.get_xlim()[0] < 0:  # an interval may reach below what any animal can score
            ax.set_xlim(left=max(ax.get_xlim()[0], -0.04 * ax.get_xlim()[1]))
        _title(ax, wording.titled(readout))

    keys = [_key("an animal", COLOURS[0], "o"), _key("mean and 95 % interval", INK, "D-")]
    if any(one.cohort.censored for readout in readouts for one in readout.groups):
        keys.append(_key("censored: it never happened", COLOURS[0], ">", markerfacecolor="white"))
    height = 0.9 + 0.55 * len(record.groups)
    return _panels(record, readouts, draw, "One simulated cohort", keys, height, by_group=True)


def plot_effects(record: StudyRecord, readouts: Sequence[ReadoutResult]) -> Figure:
    def draw(ax: Axes, readout: ReadoutResult) -> None:
        ax.axvline(0, color=INK, linewidth=0.7)
        for row, (colour, one) in enumerate(zip(COLOURS[1:], readout.comparisons, strict=False)):
            _draw_interval(ax, row - 0.14, one.cohort.difference, colour, "o", 5, "white")
            _draw_interval(ax, row + 0.14, one.pool.difference, colour, "D", 4)
        _name_rows(ax, _names(record)[1:])
        _title(ax, wording.titled(readout))

    keys = [
        _key("one cohort", INK, "o-", markerfacecolor="white"),
        _key(f"the model: {record.plan.power.pool_size:,} animals a group", INK, "D-"),
    ]
    heading, height = "Difference from the control, with 95 % intervals", 0.5 * len(record.groups)
    return _panels(record, readouts, draw, heading, keys, height + 0.4, by_group=True)


def plot_heatmaps(record: StudyRecord) -> Figure:
    documents = [Document.model_validate(group.document) for group in record.plan.groups]
    arena = whole_plan(documents[0]).arena
    height = (3.5 if len(documents) in (2, 4) else 2.7) * min(arena.depth / arena.width, 1.4) + 0.3
    figure, axes = _grid(record, len(documents), "Where each cohort spent its time", height)
    maps = [np.ma.masked_equal(group.occupancy, 0) for group in record.groups]
    # One scale for all, which a few squares where an animal rested must not wash out.
    highest = float(np.quantile(np.concatenate([[0], *(one.compressed() for one in maps)]), 0.995))
    for ax, document, seconds, name in zip(axes, documents, maps, _names(record), strict=True):
        image = fill_floor(ax, draw_arena(ax, document), seconds, "YlOrRd", highest, 0.5)
        ax.set(xlabel="", ylabel="")
        ax.set_title(textwrap.fill(name, 36), fontsize=9.5, pad=16 if document.arenas else 6)
    bar = figure.colorbar(image, ax=axes, shrink=0.8, aspect=25, extend="max", pad=0.02)
    sides = {group.square_cm for group in record.groups}
    square = f"{sides.pop():.2g} cm square" if len(sides) == 1 else "square"
    bar.set_label(f"Mean seconds in\neach {square}", fontsize=8)
    bar.ax.tick_params(labelsize=8)
    bar.outline.set_visible(False)
    return figure


def _grid(
    record: StudyRecord, count: int, heading: str, height: float, keys: Sequence[Artist] = ()
) -> tuple[Figure, list[Axes]]:
    across = 2 if count == 4 else min(count, max(_WIDTH_INCHES))
    down, width = math.ceil(count / across), _WIDTH_INCHES[across]
    figure = Picture((width, height * down + 1.0), dpi=150)
    figure.set_layout_engine("constrained", h_pad=0.08, w_pad=0.08)
    if keys:
        _add_legend(figure, keys)
    assumed = ["the model", "the assumed variation"]
    if record.plan.variation_source == "default":
        assumed[1] = "the variation assumed by default"
    if any(group.assumed_effect for group in record.groups):
        assumed.append("the researcher's assumed effect (*)")
    caution = f"Simulated. Conditional on {wording.listed(assumed)}."
    figure.suptitle(f"{heading}\n", fontsize=11, color=INK, fontweight="bold", x=0.01, ha="left")
    figure.text(0.01, 1 - 0.42 / figure.get_figheight(), caution, fontsize=7.5, color="#565c66")
    return figure, [figure.add_subplot(down, across, number + 1) for number in range(count)]


def _panels(
    record: StudyRecord,
    readouts: Sequence[ReadoutResult],
    draw: Callable[[Axes, ReadoutResult], None],
    heading: str,
    keys: Sequence[Artist],
    height: float,
    by_group: bool = False,
) -> Figure:
    figure, axes = _grid(record, len(readouts), heading, height, keys)
    for ax, readout in zip(axes, readouts, strict=True):
        draw(ax, readout)
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[:].set_color(_FAINT)
        ax.tick_params(labelsize=8, length=2, color=_FAINT)
        ax.grid(axis="x" if by_group else "both", color=_GRID, linewidth=0.6)
        ax.set_axisbelow(True)
        for label in (ax.xaxis.label, ax.yaxis.label):
            label.set_fontsize(8.5)
        if by_group:
            ax.locator_params(axis="x", nbins=5)
        if not ax.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            ax.tick_params(labelleft=False)
            ax.set_ylabel("")
    return figure


def _add_legend(figure: Figure, keys: Sequence[Artist]) -> None:
    """Put it below the panels, in room of its own."""
    labels, room = [str(key.get_label()) for key in keys], figure.get_figwidth()
    inches = [0.65 + 0.065 * len(label) for label in labels]
    across = len(labels) if sum(inches) < room else max(int(room / max(inches)), 1)
    figure.legend(
        keys, labels, loc="outside lower center", ncols=across, frameon=False, fontsize=8.5
    )
    figure.set_figheight(figure.get_figheight() + 0.2 * math.ceil(len(labels) / across))


def _names(record: StudyRecord) -> list[str]:
    return [_literal(wording.starred(group)) for group in record.groups]


def _literal(text: str) -> str:
    """Keep users' text from being read as a formula."""
    return text.replace("$", r"\$")


def _title(ax: Axes, text: str) -> None:
    title = textwrap.fill(text, 38, max_lines=2, placeholder=" ...")
    ax.set_title(title, fontsize=9.5, loc="left", color=INK, parse_math=False)


def _key(label: str, colour: str, form: str, **style: object) -> Line2D:
    marker, line = form.rstrip("-:"), form.lstrip("oD>")
    return Line2D([], [], color=colour, marker=marker, linestyle=line, label=label, ms=4.5, **style)  # type: ignore[arg-type]


def _name_rows(ax: Axes, names: list[str]) -> None:
    ax.set_yticks(range(len(names)), [textwrap.fill(name, 22) for name in names])
    ax.set_ylim(len(names) - 0.45, -0.55)


def _draw_animals(ax: Axes, row: float, measured: Measured, colour: str) -> None:
    values, censored = np.array(measured.values, float), np.array(measured.censored)
    # Steps of the golden ratio, in order of value, keep near neighbours apart.
    ranks = values.argsort(kind="stable").argsort()
    rows = row + 0.44 * (ranks * 0.618034 % 1 - 0.5)
    size = 18 if len(values) <= 50 else 6
    ax.scatter(values[~censored], rows[~censored], size, colour, alpha=0.75, linewidths=0)
    ax.scatter(values[censored], rows[censored], size + 4, "white", marker=">", edgecolors=colour)
    if missing := measured.cohort.missing:
        place = {"transform": ax.get_yaxis_transform(), "ha": "center", "va": "center"}
        ax.text(0.5, row - 0.32, f"{missing} with no value", fontsize=7, color=colour, **place)  # type: ignore[arg-type]


def _draw_interval(
    ax: Axes,
    row: float,
    interval: Interval | None,
    colour: str,
    marker: str,
    size: float,
    fill: str | None = None,
) -> None:
    if interval:
        ax.plot([interval.low, interval.high], [row, row], color=colour, linewidth=1.3)
        ax.plot(interval.value, row, marker, color=colour, ms=size, markerfacecolor=fill or colour)
