"""What a study found, as one JSON object from which its tables, plots and report are all made."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from rodent.schemas.studies import StudyPlan

Kind = Literal["continuous", "latency", "choice"]
StudyFile = Literal[
    "report.html",
    "result.json",
    "animals.csv",
    "effects.csv",
    "power.csv",
    "needed.csv",
    "power.png",
    "effects.png",
    "groups.png",
    "heatmaps.png",
]


class _Record(BaseModel):
    model_config = ConfigDict(defer_build=True, use_attribute_docstrings=True, allow_inf_nan=False)


class Interval(_Record):
    """An estimate, with its 95 % limits."""

    value: float
    low: float
    high: float


class Sample(_Record):
    """One read-out in some animals of a group."""

    animals: int
    censored: int
    """Those whose latency never ended. They count."""
    missing: int
    """Those with no ratio or no choice. They are left out."""
    mean: Interval | None
    """Of a latency, the restricted mean; of a choice, the share. Null with too few values."""
    sd: float | None


class Measured(_Record):
    """One read-out in one group."""

    group: str
    values: list[float | None]
    """Of each animal of the cohort. A censored latency is the time for which it was watched."""
    censored: list[bool]
    cohort: Sample
    pool: Sample


class EffectSize(_Record):
    """A group less the control."""

    difference: Interval | None
    hedges_g: Interval | None
    """Null for a choice, and where no animal differs from its group."""


class Needed(_Record):
    """The animals a group that reach the target power. Null is more than the largest size tried."""

    animals: int | None
    low: int | None
    high: int | None


class Comparison(_Record):
    """One read-out in one group, against the control."""

    group: str
    cohort: EffectSize
    """What one study of the planned size showed."""
    pool: EffectSize
    """The model's own effect, from all the simulated animals."""
    power: list[Interval]
    """At each of the sizes, with its Monte Carlo limits."""
    planned_power: Interval | None
    """With the two groups' own numbers of animals. Null if the pool is too small for those."""
    needed: Needed


class ReadoutResult(_Record):
    id: str
    label: str
    unit: str
    definition: str
    kind: Kind
    test: str
    """The test whose power is given."""
    horizon_s: float | None
    """The time to which a latency's mean is restricted."""
    groups: list[Measured]
    comparisons: list[Comparison]
    false_positive_rate: list[float]
    """At each of the sizes, how often the test told control animals from other control animals."""


class GroupResult(_Record):
    name: str
    assumed_effect: str | None
    """In words, if its treatment has one."""
    seeds: list[int]
    """Of each animal of the cohort."""
    parameters: dict[str, list[float]]
    """Those that vary, likewise."""
    occupancy: list[list[float]]
    """The mean seconds that those animals spent in each (z, x) square of the floor."""
    square_cm: float


class StudyRecord(_Record):
    """Groups are in the plan's order, with the control first."""

    format: Literal["rodent-study-result"] = "rodent-study-result"
    schema_version: Literal[1] = 1
    simulated: Literal[True] = True
    engine_version: int
    library_version: str
    plan: StudyPlan
    assumptions: list[str]
    """What every figure here depends on. Show these wherever results are shown."""
    methods: str
    test_alpha: float
    """Of each test, after any correction."""
    sizes: list[int]
    groups: list[GroupResult]
    readouts: list[ReadoutResult]
