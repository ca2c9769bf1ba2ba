"""What a researcher assumes a treatment does to the baseline rat."""

from typing import Annotated

from pydantic import Field

from rodent.schemas.base import Model, Number
from rodent.schemas.controller import ParameterName

_Duration = Annotated[Number, Field(ge=0, le=1e7)]


class Effect(Model):
    """Your assumption about a medicine. Rodent Lab predicts no drug's effect."""

    factors: Annotated[
        dict[ParameterName, Annotated[Number, Field(ge=0, le=100)]], Field(min_length=1)
    ]
    """What each of the baseline's parameters is multiplied by, at the full effect."""
    onset_s: _Duration = 0.0
    """How long the effect takes to rise, evenly, from none to full."""
    half_life_s: Annotated[Number, Field(ge=0.1, le=1e7)] | None = None
    """It then halves this often. Null lasts."""
    head_start_s: _Duration = 0.0
    """How far that course has already run, for a dose given before the trial."""

    def in_words(self) -> str:
        factors = ", ".join(f"{name} x {factor:g}" for name, factor in self.factors.items())
        onset = f"reached over {self.onset_s:g} s" if self.onset_s else "at once"
        fading = f"with a half-life of {self.half_life_s:g} s" if self.half_life_s else "lasting"
        before = f", from a dose {self.head_start_s:g} s earlier" if self.head_start_s else ""
        return (
            "The treatment's effect on the baseline rat is the researcher's assumption, not a "
            f"prediction: {factors}, {onset}, {fading}{before}."
        )
