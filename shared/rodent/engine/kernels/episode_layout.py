"""The arrays through which a model or a learner drives rats."""

from typing import NamedTuple

from rodent.engine.kernels.state_layout import BLOCK, Rows, State
from rodent.engine.kernels.world_layout import Array, World, record

OBSERVATIONS = 31
X, Z, HEADING_SIN, HEADING_COS, SPEED, LAST_TURN, RAYS = range(7)
TOUCHING, SENSES, PROGRESS = 14, 15, 30
"""Columns of the observation. There are eight rays, and five senses for each type of source."""

_SINGLE = ("f4", BLOCK + 16)
VIEW = record(
    (("f4", (OBSERVATIONS, BLOCK + 16)), "columns"),
    (_SINGLE, "x z blocks"),
    (("f8", (1, BLOCK, 2)), "actions"),
)

FACTS = (
    *("x", "z", "heading", "region", "entered", "hit_wall", "moved"),
    *("light", "sound", "odour", "step"),
)
"""The rows of `Episodes.facts`."""

POSE = record(("f8", "x z heading heading_x heading_z"))
EPISODE = record(
    ("u8", "seed next_seed digest"), ("i8", "length"), ("f8", "x z heading heading_x heading_z")
)

ACTION_BYTES = 8
TRUNCATED, TERMINATED, INTERRUPTED = range(3)
ENDING = record(
    ("<u8", "seed digest first"),
    ("<f8", "x z heading reward"),
    ("<u4", "length copy copies writer outcome check"),
)
"""A log's record. Its actions are every `copies`th in its writer's file, from byte `first` on."""


class Starts(NamedTuple):
    """Where episodes begin: evenly over some triangles or, given none, at the only pose."""

    triangles: Array  # (triangle, corner, x and z)
    shares: Array  # the share of the area up to and including each triangle
    poses: Array  # POSE; over triangles, only their headings count


class Episodes(NamedTuple):
    """Each array has an entry a rat."""

    starts: Starts
    fresh: State  # one rat as it begins
    length: int  # the steps at which `episode_progress` reaches 1
    actions: Array  # (rat, turn and speed), 32-bit
    restart: Array  # set to begin a new episode instead of acting
    current: Array  # EPISODE
    over: Array  # whether a trigger has ended it
    facts: Array  # (fact, rat), or no rats if nobody asks
    digests: bool  # whether to keep each episode's up


class Ledger(NamedTuple):
    """What turns ended episodes into a log's records. Each array has an entry a rat."""

    current: Array  # EPISODE
    ended: Array
    terminated: Array
    rewards: Array  # so far in the episode
    endings: Array  # ENDING; filled from the front
    words: Array  # (ending, word): the same memory, as 32-bit words
    length: int  # the steps at which an episode is truncated
    writer: int


class Rig(NamedTuple):
    """All that one thread's calls work on."""

    world: World
    state: State  # any number of blocks, one after another
    rows: Rows
    episodes: Episodes
    first_block: int
    last_block: int
    sides: State  # scratch, for sensing at the body's left and right
    scratch: Array  # one VIEW
