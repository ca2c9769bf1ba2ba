"""The six materials, and how each treats light, sound and odour."""

from typing import Annotated, Literal, NamedTuple

from rodent.schemas.base import ANY_CASE, Model, Share

MaterialName = Annotated[
    Literal["solid_floor", "rubber", "wire_mesh", "wood_chip", "painted_steel", "clear_acrylic"],
    ANY_CASE,
]
FLOOR_MATERIAL: MaterialName = "solid_floor"


class Material(NamedTuple):
    """Engineered shares between 0 and 1; none is a measurement."""

    light_reflection: float
    light_transmission: float
    sound_transmission: float
    odour_transmission: float


MATERIALS: dict[MaterialName, Material] = {
    "solid_floor": Material(0.35, 0.0, 0.30, 0.40),
    "rubber": Material(0.05, 0.0, 0.15, 0.35),
    "wire_mesh": Material(0.15, 0.60, 0.90, 0.95),
    "wood_chip": Material(0.25, 0.0, 0.40, 0.50),
    "painted_steel": Material(0.60, 0.0, 0.20, 0.30),
    "clear_acrylic": Material(0.08, 0.85, 0.35, 0.30),
}


class MaterialOverride(Model):
    """Values that replace a material's own; null keeps the material's."""

    light_reflection: Share | None = None
    light_transmission: Share | None = None
    sound_transmission: Share | None = None
    odour_transmission: Share | None = None


def resolve_materials(
    overrides: dict[MaterialName, MaterialOverride],
) -> dict[MaterialName, Material]:
    """Return every material with a document's overrides applied."""
    return MATERIALS | {
        name: MATERIALS[name]._replace(**override.model_dump(exclude_none=True))
        for name, override in overrides.items()
    }
