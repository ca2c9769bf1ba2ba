"""The arrays that describe a fixed world. Lengths are centimetres.

Most questions about a point are answered by its cell of one grid over the floor. Where the answer
differs within a cell, the cell names a stretch, `first` to `last`, of a list of things to test.
"""

from typing import Any, NamedTuple

import numpy as np

Array = np.ndarray[Any, Any]
Record = Any
"""One element of a structured array. Kernels read its fields as attributes."""

LIGHT, SOUND, ODOUR = 0, 1, 2
NONE = -1


def record(*groups: tuple[Any, str]) -> np.dtype[np.void]:
    """Build a structured type from pairs of a type and the names of the fields that have it."""
    return np.dtype([(name, kind) for kind, names in groups for name in names.split()], align=True)


SOLID = record(
    ("f8", "x z ux uz half_length half_width top"),
    (("f8", 3), "passes"),  # the share of light, sound and odour that crosses it
    ("u4", "gate"),  # its column in `State.shut`: 0, which is always shut, or its door's
    ("u4", "gate_bit"),  # see ALWAYS
    ("u4", "wall"),  # the same for all parts of one wall, which are listed together
)
ALWAYS = 1
"""A cell's `gates` has this bit if it lists something fixed, and a bit for each door it lists.

A rat's `shut_gates` is alike, so the list can be skipped when the two share no bit.
"""
SPAN = record(("u4", "first last gates"))
PAIR = record(("u4", "cell box"), ("f8", "distance"))
NEAR_CELL = record(
    ("u4", "likeliest"),  # the fixed solid nearest to its centre
    ("u4", "first nearest_last last"),  # its rivals, and then all else within a stride
    ("u4", "gates"),  # of the rivals
    ("f4", "beyond"),  # no solid after `nearest_last` is closer than this
)


class Grid(NamedTuple):
    """Equal cells over the floor's rectangle, row after row."""

    columns: int
    rows: int
    cell_width: float
    cell_depth: float
    columns_per_cm: float
    rows_per_cm: float


class Obstacles(NamedTuple):
    grid: Grid
    solids: Array  # SOLID
    doors: Array  # the numbers of the solids that are doors
    cells: Array  # NEAR_CELL
    listed: Array  # solids' numbers
    stride: float  # the longest move for which one cell lists all that can be hit


ZONE = record(
    ("f8", "x z radius"),  # of a circle
    ("f8", "left right top bottom"),  # of a rectangle along the axes
    ("u4", "first last"),  # a polygon's corners; none for a circle or such a rectangle
    ("i4", "region surface covered"),  # NONE where it leaves that to the floor around it
)
SURFACE = record(("f8", "low rise x z along_x along_z"))  # `along` is 1 over the ramp's length
FLOOR_CELL = record(
    ("u2", "region surface covered"),  # wherever no listed zone says otherwise
    ("u2", "zone_count"),
    ("u4", "first_zone"),
    ("u4", "first_border last_border"),
)


class Floor(NamedTuple):
    cells: Array  # FLOOR_CELL
    zones: Array  # ZONE, largest first, so that later ones override
    corners: Array  # (corner, x and z)
    surfaces: Array  # SURFACE; 0 is the ground
    listed_zones: Array
    borders: Array  # SOLID: pieces of the regions' borders, with the region as `wall`
    listed_borders: Array


PLACE = record(
    ("f8", "x z"),
    ("f8", "by_wall covered passage"),  # 0 or 1; a passage is a doorway or the end of a ramp
    ("u4", "gate first last"),  # its door, if any, and its links
)
LINK = record(
    ("f8", "x z spread length per_length"), ("u4", "place")
)  # where to aim, and how loosely


class Places(NamedTuple):
    """The patches of floor between which the baseline rat chooses."""

    of_cell: Array  # NONE where the body does not fit
    places: Array  # PLACE
    links: Array  # LINK
    tile_cm: float  # the side of one in the open


class Air(NamedTuple):
    """The grid on which odour spreads."""

    grid: Grid
    spots: Array  # (cell, x and z): its centre, moved out of any wall or into a narrow doorway
    quads: Array  # SPAN: solids near the square between this cell and three neighbours
    listed: Array


SOURCE = record(
    ("f8", "x z radius"),
    ("f8", "gain"),  # exposure at full strength; for odour, 1 / detection_reference
    ("f8", "height cone"),  # of an overhead light, and its cone's radius per cm of drop; else 0
    ("f8", "release share_x share_z keep"),  # odour: added a step, shared a substep, kept a beat
    ("i8", "kind substeps cell"),
    ("i8", "mirrored"),  # its row of `Fields.mirror_cells`, or NONE
)
SHADE_CELL = record(
    ("f8", "through"),  # the product over walls crossed from everywhere in the cell
    ("u4", "first"),
    ("u2", "count crossed"),
    ("u4", "gates"),
)
MIRROR = record(
    ("f8", "x z ux uz length"),  # a face, from one end; it looks along (uz, -ux)
    ("f8", "source_along source_out image_x image_z reflection"),
    ("u4", "gate solid"),
)
MIRROR_CELL = record(("u4", "first last gates"), ("u4", "usual"))  # the mirror, with doors open
BOUNCE = record(
    ("u4", "mirror first last"),  # and what may block it
    ("u4", "gates"),  # of its blockers and itself; ALWAYS too if it may miss the face
)


class Fields(NamedTuple):
    """What reaches each cell from the sources, at their present positions."""

    sources: Array  # SOURCE
    shade_cells: Array  # (source, cell) SHADE_CELL
    shades: Array  # solids' numbers
    mirror_cells: Array  # (floor light, cell) MIRROR_CELL
    bounces: Array  # BOUNCE
    blockers: Array  # solids' numbers
    mirrors: Array  # MIRROR; the first reflects nothing


class Rules(NamedTuple):
    dt: float
    beat: int  # steps from one decision of the baseline, and one update of odour, to the next
    radius: float
    eye_height: float
    max_speed: float
    max_turn: float  # radians a step
    entry_margin: float
    exposure_threshold: float


SET_DOOR, SET_SOURCE, PASSAGE, MARK, END, DOSE = range(6)
EVENT = record(("i8", "step kind target on"))  # a door's target is its gate, and `on` opens it


ENTER, LEAVE, STAY = range(3)
TRIGGER = record(
    ("f8", "x z radius"),  # of a circle
    ("f8", "left right top bottom"),  # the box around its place
    ("u4", "first last"),  # the corners of any place but a circle
    ("i8", "when stay first_action last_action most_waiting"),
    ("?", "is_box enabled repeat"),
)
ACTION = record(
    ("i8", "trigger delay kind target on"),  # as in EVENT; a passage is `on` if it sets the heading
    ("f8", "x z heading_x heading_z"),
)
ISLAND = record(("f8", "x z width depth"))
ROOM_A_CM = 16


class Protocol(NamedTuple):
    """The triggers and the arenas."""

    triggers: Array  # TRIGGER
    corners: Array  # (corner, x and z)
    actions: Array  # ACTION
    room: Array  # a byte a cell: no border is nearer than this over ROOM_A_CM
    cells: Array  # SPAN
    listed: Array  # triggers' numbers
    islands: Array  # ISLAND: where each arena lies
    reach: float  # the longest move for which its last cell lists all that it can have crossed
    most_jumps: int  # between two steps
    can_end: bool
    own_air: bool  # whether they can make one rat's odour differ from another's


class World(NamedTuple):
    """All that the kernels read and never write."""

    rules: Rules
    obstacles: Obstacles
    floor: Floor
    places: Places
    air: Air
    fields: Fields
    schedule: Array  # EVENT, in order, ending with one that never comes
    protocol: Protocol | None
    """None without triggers or further arenas. numba compiles the two cases apart, and drops what
    stands under `if protocol is not None` from the first, so that it costs nothing.
    """
