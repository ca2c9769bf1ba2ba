"""The study document: groups of animals in one experiment, and how they are compared."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, WithJsonSchema

from rodent.schemas import limits
from rodent.schemas.base import ANY_CASE, WHOLE, Label, Model, Notes, Number, Reference, Seed
from rodent.schemas.controller import Variation
from rodent.schemas.diagnostics import Diagnostic

DEFAULT_VARIATION = {
    "run_speed": 0.15,
    "bout_s": 0.2,
    "pause_s": 0.25,
    "wall_following": 0.25,
    "curiosity": 0.25,
}
"""Round figures, taken from no animals."""
SUBPOOLS = 20
"""A pool is cut into this many. How they disagree is the uncertainty of a power."""
_USUAL_POOL, _POOL_A_SIZE = 5_000, 50


def _one_line(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise ValueError("a name must be one line of visible text; retype it")
    return name


def _name_or_document(given: object) -> object:
    if not isinstance(given, str | dict):
        raise ValueError("give a preset's name, a file's path, or a document in { }")
    return given


GroupName = Annotated[str, Field(strict=True, max_length=60), AfterValidator(_one_line)]
Animals = Annotated[int, Field(strict=True, ge=2, le=limits.GROUP_ANIMALS), WHOLE]
Pool = Annotated[int, Field(strict=True, ge=100, le=limits.POOL_ANIMALS), WHOLE]
Correction = Literal["none", "groups", "groups_and_readouts"]
VariationSource = Literal["study", "experiment", "default"]


class Group(Model):
    """Animals that are treated alike."""

    name: GroupName
    overrides: Annotated[dict[str, Any], Field(max_length=limits.OVERRIDES)] = {}
    """How its experiment differs, by id, such as {"stimuli.lamp.intensity": 300}."""
    animals: Animals | None = None
    """Null is the study's number."""


class PowerSettings(Model):
    """How the chance to detect each difference from the control is estimated."""

    alpha: Annotated[Number, Field(ge=0.0001, le=0.5)] = 0.05
    """The false-positive rate that a two-sided test is allowed."""
    correction: Annotated[Correction, ANY_CASE] = "none"
    """The comparisons among which alpha is divided (Bonferroni)."""
    target: Annotated[Number, Field(ge=0.5, le=0.99)] = 0.8
    """The power for which the animals needed are given."""
    sizes: Annotated[list[Animals], Field(min_length=1, max_length=limits.SIZES)] = [
        *(3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100)
    ]
    """The numbers of animals a group that are tried."""
    replicates: Annotated[int, Field(strict=True, ge=100, le=limits.REPLICATES), WHOLE] = 2_000
    """The simulated studies at each size."""
    pool: Pool | None = None
    """The animals a group that those draw on. Null is 5,000, or 50 times the largest size."""

    @property
    def pool_size(self) -> int:
        return self.pool or max(_USUAL_POOL, _POOL_A_SIZE * max(self.sizes))


class StudyDesign(Model):
    """All of a study but its experiment."""

    schema_version: Annotated[int, Field(strict=True, ge=1, le=1), WHOLE] = 1
    name: Label = "Untitled study"
    notes: Notes = ""
    groups: Annotated[list[Group], Field(min_length=2, max_length=limits.GROUPS)]
    control: GroupName | None = None
    """The group that the others are compared with. Null is the first."""
    animals: Animals = 12
    """In each group that gives no number of its own."""
    readouts: Annotated[list[Reference], Field(max_length=limits.STUDY_READOUTS)] = []
    """The ids of the experiment's read-outs that are of interest. None means all."""
    variation: Variation | None = None
    """The standard deviation, between animals, of the natural logarithm of each parameter.
    Null is the experiment's `controller.variation`, or else a default."""
    seed: Seed = 1
    power: PowerSettings = Field(default_factory=PowerSettings)


class StudyDocument(StudyDesign):
    """A Rodent Lab study: groups of simulated animals in one experiment."""

    experiment: Annotated[
        Any, AfterValidator(_name_or_document), WithJsonSchema({"type": ["string", "object"]})
    ]
    """A preset's name, a path from the study file's folder, or an experiment document."""


class PlannedGroup(BaseModel):
    name: str
    overrides: dict[str, Any]
    animals: int
    document: dict[str, Any]
    """The experiment, with the overrides made."""


class StudyPlan(BaseModel):
    """A checked study, with nothing left to look up. It is all that a worker needs."""

    name: str
    notes: str
    experiment: dict[str, Any]
    groups: list[PlannedGroup]
    """The control is the first."""
    readouts: list[str]
    variation: dict[str, float]
    variation_source: VariationSource
    seed: int
    power: PowerSettings
    warnings: list[Diagnostic]

    def simulated(self, group: PlannedGroup) -> int:
        """Return how many of a group's animals are run: its cohort, then the rest of its pool."""
        return max(group.animals, self.power.pool_size)

    @property
    def steps(self) -> int:
        """Of each animal."""
        return int(self.experiment["simulation"]["steps"])

    @property
    def total_animals(self) -> int:
        return sum(map(self.simulated, self.groups))

    @property
    def total_steps(self) -> int:
        """Over all animals, which is what progress adds up to."""
        return self.steps * self.total_animals
