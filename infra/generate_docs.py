"""`make docs`: writes the parts of docs/ that follow from the code."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from pydantic.fields import FieldInfo

import rodent
from rodent.schemas import MATERIALS, PROFILES, Document, Material, json_schema
from rodent.schemas.controller import REACTIONS, Parameters, Reaction
from rodent.schemas.studies import StudyDocument
from rodent.studies.starter import starter_study
from rodent.validation.checking import CODES
from rodent_service import settings

DOCS = Path(__file__).parents[1] / "docs"
_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
SETTINGS: dict[str, type[settings.Settings]] = {
    "gateway": settings.GatewaySettings,
    "validation": settings.WebSettings,
    "registry": settings.ProjectSettings,
    "live": settings.ProjectSettings,
    "weather": settings.WeatherSettings,
    "worker": settings.WorkerSettings,
    "admin": settings.AdminSettings,
}


def _table(headers: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    names = list(headers)
    lines = [names, ["---"] * len(names), *rows]
    cells = (
        [f"{cell:g}" if isinstance(cell, float) else str(cell) for cell in row] for row in lines
    )
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def _code(names: Iterable[str]) -> list[str]:
    return [f"`{name}`" for name in names]


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    return "" if field.default is None else f"`{field.default}`"


def _settings() -> str:
    readers: dict[tuple[str, str, str | None], list[str]] = {}
    for service, model in SETTINGS.items():
        for name, field in model.model_fields.items():
            row = (f"`RODENT_{name.upper()}`", _default(field), field.description)
            readers.setdefault(row, []).append(service)
    rows = ((*row, ", ".join(services)) for row, services in readers.items())
    return _table(("Variable", "Default", "Meaning", "Read by"), rows)


def _tables() -> dict[str, str]:
    presets = {name: rodent.experiment(name) for name in rodent.templates()}
    return {
        "settings": _settings(),
        "rules": _table(
            ("Code", "Severity", "Category", "When", "Repair"),
            ((f"`{code.name}`", *code[1:]) for code in CODES),
        ),
        "materials": _table(
            ("Material", *_code(Material._fields)),
            ((f"`{name}`", *values) for name, values in MATERIALS.items()),
        ),
        "reactions": _table(
            ("Stimulus", *_code(Reaction._fields)),
            ((name, *values) for name, values in REACTIONS.items()),
        ),
        "profiles": _table(
            ("Parameter", *_code(PROFILES), "Meaning"),
            (
                (f"`{name}`", *(profile[name] for profile in PROFILES.values()), field.description)
                for name, field in Parameters.model_fields.items()
            ),
        ),
        "presets": _table(
            ("Preset", "Minutes", "About"),
            (
                (f"`{name}`", exp.simulation.steps * exp.simulation.dt / 60, exp.notes)
                for name, exp in presets.items()
            ),
        ),
    }


def generated_files() -> dict[Path, str]:
    """Return what each file of docs/ should hold."""
    tables = _tables()
    pages = {
        page: _GENERATED.sub(
            lambda part: part[1] + tables[part[2]] + part[3], page.read_text("utf-8")
        )
        for page in DOCS.glob("*.md")
    }
    return pages | {
        DOCS / f"{name}.schema.json": json.dumps(json_schema(kind), indent=2) + "\n"
        for name, kind in (("experiment", Document), ("study", StudyDocument))
    }


def draw_presets() -> None:
    from matplotlib.figure import Figure

    figure = Figure((22, 20), dpi=64, layout="constrained")
    for number, name in enumerate(rodent.templates(), 1):
        rodent.experiment(name).run().plot(ax=figure.add_subplot(4, 4, number))
    figure.savefig(DOCS / "images" / "presets.png")


if __name__ == "__main__":
    for path, content in generated_files().items():
        path.write_text(content, "utf-8")
    draw_presets()
    rodent.study(starter_study("open_field")).run().plot_power(DOCS / "images" / "power.png")
