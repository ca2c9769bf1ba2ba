"""Single pictures of the rat in its arena, drawn quickly, and animations made of them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from PIL import Image

from rodent.analysis.drawing import INK, draw_arena, with_gaps
from rodent.analysis.tables import Array
from rodent.files import PathLike, check_destination, replacing
from rodent.geometry import whole_plan
from rodent.geometry.shapes import unit_vector
from rodent.schemas import Document, Point
from rodent.schemas.records import Event

PIXELS = 400
MOST_FRAMES, FRAME_MS = 200, 50
_BACKGROUNDS = 16
# The disc, drawn with a nose.
_BODY = np.array([(1.5, 0), *(unit_vector(angle) for angle in range(45, 316, 15))])


class Camera:
    """Draws the arena once for each state of its doors, and after that only the rat."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._scenes: dict[frozenset[str], tuple[Any, Any, Any]] = {}

    def frame(
        self,
        position: Point,
        heading: Point,
        open_doors: set[str],
        trail: Array | None = None,
        caption: str = "",
    ) -> Array:
        """Return (row, column, RGB) bytes."""
        canvas, ax, background = self._scene(frozenset(open_doors))
        canvas.restore_region(background)
        (hx, hz), place = heading, {"transform": ax.transData}
        if trail is not None:
            ax.draw_artist(Line2D(*trail.T, color="#3b6fb6", linewidth=1, **place))
        body = position + self._document.rat.radius * _BODY @ np.array([[hx, hz], [-hz, hx]])
        ax.draw_artist(Polygon(body, facecolor="white", edgecolor=INK, **place))
        if caption:
            ax.texts[-1].set_text(caption)
            ax.draw_artist(ax.texts[-1])
        return np.asarray(canvas.buffer_rgba())[..., :3].copy()

    def _scene(self, open_doors: frozenset[str]) -> tuple[Any, Any, Any]:
        if open_doors not in self._scenes:
            if len(self._scenes) >= _BACKGROUNDS:
                self._scenes.clear()
            floor = whole_plan(self._document).arena
            sides = floor.width, floor.depth
            # Video encoders want sides that divide by 16.
            width, height = (16 * max(round(PIXELS * side / max(sides) / 16), 4) for side in sides)
            canvas: Any = FigureCanvasAgg(Figure((width / 64, (height + 16) / 64), dpi=64))
            ax = canvas.figure.add_axes((0, 16 / (height + 16), 1, height / (height + 16)))
            draw_arena(ax, self._document, open_doors)
            ax.set_axis_off()
            ax.text(0.02, 0.01, "", transform=canvas.figure.transFigure, va="bottom", color=INK)
            canvas.draw()
            self._scenes[open_doors] = canvas, ax, canvas.copy_from_bbox(canvas.figure.bbox)
        return self._scenes[open_doors]


def write_animation(
    document: Document,
    track: Array,
    headings: Array,
    events: list[Event],
    path: PathLike,
    kind: str,
) -> None:
    """Write a track of (time, x, z) rows as a GIF of up to ten seconds."""
    target, camera = check_destination(path, (".gif",)), Camera(document)
    moves = [event for event in events if event["type"] == "door"]
    jumps = [event["step"] for event in events if event["type"] == "passage"]

    def frames() -> Iterator[Image.Image]:
        for row in np.unique(np.linspace(0, len(track) - 1, MOST_FRAMES).astype(int)):
            doors = {door.id: door.open for door in document.doors}
            doors |= {event["id"]: event["open"] for event in moves if event["step"] < row}
            (time, x, z), heading = track[row], unit_vector(float(headings[row]))
            open_doors = {door for door, is_open in doors.items() if is_open}
            first = max(row - 20_000, 0)
            trail = with_gaps(track[first : row + 1], [jump - first for jump in jumps])[:, 1:]
            caption = f"{kind.title()}, {time:.1f} s"
            picture = camera.frame((x, z), heading, open_doors, trail, caption)
            yield Image.fromarray(picture).quantize(method=Image.Quantize.FASTOCTREE)

    first, *rest = frames()
    with replacing(target) as scratch:
        first.save(scratch, save_all=True, append_images=rest, duration=FRAME_MS, loop=0)
