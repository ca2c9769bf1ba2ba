"""The arrays that change as a block of rats runs, and the rows that a run records.

In `RATS`, `TRAITS` and `SENSE` each field holds one value a rat. Their offsets are constants, which
is how LLVM knows that fields never overlap and that a loop over rats can be vectorised.
"""

from typing import NamedTuple

from rodent.engine.kernels.world_layout import Array, record

BLOCK = 128
"""The most rats in one state."""
_PADDED = BLOCK + 8  # fields a power of two apart would fight over the same cache lines
_REAL, _WHOLE, _BITS = ("f8", _PADDED), ("i8", _PADDED), ("u8", _PADDED)
_INDEX = ("u4", 2 * _PADDED)  # unsigned, so that numba adds no test for negative positions

OPEN, CLOSED, CLOSING = 0, 1, 2
"""A closing door waits for a rat that has nowhere to be moved to. Fields count it as closed."""

UNPLACED, WATCHED, OVER = range(3)
"""A rat's `status`: triggers have yet to see its start, they follow it, or its run has ended."""
DOORS_MOVED, ALL_NEW = 1, 2
"""The bits of `air_changed`, which says how much of `openness` is out of date."""
NOT_DUE = 2**63 - 1

RATS = record(
    # The body. `turn` and `speed` are the last action; `last` is where the step began.
    # A `stale` rat must look around even if it has not moved.
    (_REAL, "x z heading_x heading_z turn speed last_x last_z moved distance"),
    (_WHOLE, "step next_event next_event_step bumped unsettled stale"),
    # Where a closing door has just put it. Of `any_pushed`, only the first value is used.
    (_REAL, "pushed_x pushed_z"),
    (_WHOLE, "pushed any_pushed"),
    # Where it is. `wall` points at it from the nearest solid; all others are `clear` away.
    # The long face that it stands beside goes on for at least `face_left` either way.
    (_INDEX, "cell region shut_gates"),
    (_REAL, "covered elevation gap_x gap_z nearest_squared second_squared"),
    (_REAL, "wall_x wall_z wall_distance clear face_left"),
    # Its square of the odour grid, where in it, and which corners it can see.
    (_INDEX, "quad"),
    (_WHOLE, "hidden_corners"),
    (_REAL, "quad_x quad_z"),
    # The stimulus response, and its totals.
    (_REAL, "response_x response_z response haste strongest response_sum response_max"),
    (_WHOLE, "dominant affected_steps"),
    # The baseline's mind.
    (_BITS, "seed"),
    (_REAL, "moving pace stride turn_left vigour swerve goal_x goal_z goal_is_passage patience"),
    (_WHOLE, "beats place goal"),
    # How much of a treatment's effect is in force, and when a dose is due.
    (_REAL, "effect"),
    (_WHOLE, "rising dose_at"),
    # Region entries: the region last counted, and how many moves have been judged.
    (_WHOLE, "counted_region entered_at moves lingering"),
    (_WHOLE, "trail_from"),  # only the first value is used
    # Scratch: `stirred` lists the rats that may have moved in this step.
    # A stage first gives them all the usual answer, and queues the few that need more.
    (_INDEX, "stirred queue"),
    (_REAL, "gas_nw gas_ne gas_sw gas_se"),
    (_INDEX, "unsensed"),  # lists the rats whose world has just changed
    # Triggers. `from` is where the last move began, and `planned` is its agenda's length.
    # They need attention at step `wake`, wherever it is. Of `logged`, only the first value is used.
    (_REAL, "from_x from_z"),
    (_WHOLE, "status wake planned logged air_changed"),
)
TRAITS = record(
    (_REAL, "run_speed speed_variation vigour_keep vigour_kick swerve_keep swerve_kick"),
    (_REAL, "stop_chance start_chance covered_stop_chance covered_start_chance"),
    (_REAL, "wall_following curiosity memory_beats doorway_pull shelter_pull"),
    (_REAL, "effect_rise effect_keep first_effect first_rising"),  # a beat, and on a dose
)
TRAIT_COUNT = (TRAITS.names or ()).index("effect_rise")
"""How many of them a treatment can change."""
SENSE = record(
    (_REAL, "active steering speed_change"),
    (_REAL, "through image_x image_z reflection"),
    (_REAL, "exposure toward_x toward_z distance falloff direct reflected"),
    (_REAL, "exposure_sum exposure_max"),
    (_WHOLE, "crossed steps_before_exposure steps_exposed steps_dominant"),
    (_REAL, "released"),  # odour let out since the last update, for a rat that owns a field
    (_INDEX, "frame"),  # the row of `State.gas` that holds its odour
)
VISIT = record(("i8", "steps entries first_step held"), ("f8", "distance"))
MEMORY = record(("f4", "way_home"), ("i4", "seen"))
FOOTPRINT = record(("f8", "x z distance"), ("i4", "region"), ("?", "entered"))
"""`distance` is all so far. The region is NONE once the run is over, or if the rat went unseen."""

WATCH = record(("i8", "firings first_step waiting deadline"), ("?", "inside"))
PLANNED = record(("i8", "step action"))
FIRED, TOO_MANY_WAITING, DONE, TOO_MANY_JUMPS = range(4)
HAPPENING = record(("i8", "step"), ("i4", "what number"))  # of a trigger for two, then an action
LOG_BATCH = 4096
"""The kernel returns once it has logged this many. A log has room for one step more."""


class Finals(NamedTuple):
    """As in `State`, when each run ended. Empty unless some can end before others."""

    rats: Array
    senses: Array
    visits: Array


class Progress(NamedTuple):
    """How far each rat has come with the triggers."""

    watches: Array  # (rat, trigger) WATCH; `waiting` counts its actions on the agenda
    agenda: Array  # (rat, entry) PLANNED, soonest first
    log: Array  # HAPPENING; empty unless a lone rat's events are wanted
    finals: Finals


class State(NamedTuple):
    """All that changes. A copy of these arrays is a checkpoint."""

    size: int  # rats
    recorded: bool  # whether to keep up what only rows need
    tallied: bool  # whether to keep up what only summaries, rows and the baseline need
    rats: Array  # one RATS
    traits: Array  # TRAITS in force and then, given an effect, untreated and fully treated
    senses: Array  # (source) SENSE
    shut: Array  # (rat, gate) OPEN, CLOSED or CLOSING
    visits: Array  # (rat, region) VISIT; `held` is the last move that ended in or near it
    memory: Array  # (rat, place) MEMORY
    gas: Array  # (frame, cell) concentration, with an empty row of cells before and after
    openness: Array  # (owner, east and south, cell) of each link between odour cells, likewise
    history: Array  # if `gas` is a fixed history, the first frame of each beat; else empty
    trail: Array  # (rat, step since `trail_from`) FOOTPRINT; empty unless something reads it
    progress: Progress | None  # as `World.protocol` is


ROW = record(
    ("f8", "x z elevation heading moved turn speed"),
    ("f8", "response_direction response_magnitude speed_multiplier assumed_effect"),
    ("i4", "region dominant_source"),
)
SOURCE_ROW = record(
    ("f8", "exposure distance direction falloff direct reflected contribution"),
    ("i4", "walls_crossed"),
    ("?", "active line_of_sight"),
)


class Rows(NamedTuple):
    """Where the first rat's steps are recorded. With no rows, nothing is."""

    rat: Array  # (row) ROW
    sources: Array  # (row, source) SOURCE_ROW
