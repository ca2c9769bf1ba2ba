"""What an environment is asked to do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rodent.engine.driving import Copies
from rodent.engine.kernels.episode_layout import Starts
from rodent.engine.starts import fixed_start, random_starts
from rodent.files import PathLike
from rodent.schemas import UNASSIGNED, Document
from rodent.training.log import EpisodeLog, LogSettings
from rodent.training.step import Step

StepFunction = Callable[[Step], Any]


@dataclass(frozen=True)
class Task:
    """Checked settings. Unless `random_start`, episodes begin at the document's start."""

    document: Document
    max_steps: int
    discrete: bool
    random_start: bool
    reward: StepFunction | None
    done: StepFunction | None
    extra_obs: StepFunction | None
    log: PathLike | None
    render_mode: str | None

    @property
    def has_functions(self) -> bool:
        return any(function is not None for function in (self.reward, self.done, self.extra_obs))

    @property
    def region_names(self) -> list[str]:
        return [*(region.id for region in self.document.regions), UNASSIGNED, ""]

    @property
    def starts(self) -> Starts:
        return (random_starts if self.random_start else fixed_start)(self.document)

    def copies(self, count: int, in_step: bool = False, shares: int = 1) -> Copies:
        return Copies(
            self.document,
            count,
            self.max_steps,
            self.starts,
            in_step=in_step,
            facts=self.has_functions,
            digests=self.log is not None,
            shares=shares,
        )

    def open_log(self) -> EpisodeLog | None:
        if self.log is None:
            return None
        settings = LogSettings.of(self.document, self.max_steps, self.discrete, self.random_start)
        return EpisodeLog.create(self.log, settings)
