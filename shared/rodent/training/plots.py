"""Pictures of a training."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rodent.analysis.plots import Picture, save
from rodent.analysis.run import Run
from rodent.analysis.tables import Array
from rodent.files import PathLike

CURVE_POINTS = 60
BLUE = "#3b6fb6"


def plot_learning_curve(
    episodes: Array, rewards: Array, name: str, path: PathLike | None, ax: Axes | None
) -> Figure:
    """Draw the mean reward of successive groups of episodes, and how it spreads in each."""
    ax = ax or Picture((7, 4), dpi=130, layout="constrained").add_subplot()
    if len(episodes):
        size = -(-len(episodes) // CURVE_POINTS)
        groups = [slice(first, first + size) for first in range(0, len(episodes), size)]
        middles = [episodes[group].mean() for group in groups]
        low, high = np.transpose([np.percentile(rewards[group], [10, 90]) for group in groups])
        means = [rewards[group].mean() for group in groups]
        ax.fill_between(
            middles, low, high, color=BLUE, alpha=0.2, lw=0, label="10th to 90th percentile"
        )
        ax.plot(middles, means, color=BLUE, marker=".", label=f"Mean of {size:,}")
        ax.legend(frameon=False, fontsize=8)
    ax.set_title(f"{name} (simulated)", fontsize=10, parse_math=False)
    ax.set(xlabel="Episode", ylabel="Reward an episode")
    ax.spines[["top", "right"]].set_visible(False)
    return save(ax, path)


def plot_side_by_side(runs: dict[str, Run], path: PathLike | None) -> Figure:
    columns = min(len(runs), 3)
    rows = -(-len(runs) // columns)
    figure = Picture((5.5 * columns, 5 * rows), dpi=110, layout="constrained")
    for place, (name, run) in enumerate(runs.items(), start=1):
        run.plot(ax=(ax := figure.add_subplot(rows, columns, place)))
        reward = run.provenance["controller"]["reward"]
        ax.set_title(f"{name.capitalize()} (simulated): reward {reward:,.4g}", fontsize=10)
    return save(ax, path)
