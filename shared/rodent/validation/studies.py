"""Checks a study against its experiment, and settles all that it leaves to defaults."""

from collections.abc import Iterator
from typing import TypeVar

from pydantic import ValidationError

from rodent.errors import InvalidExperiment, RodentError, UnknownName, shorten
from rodent.schemas import Diagnostic, Document, limits
from rodent.schemas.definitions import definitions_of
from rodent.schemas.diagnostics import Path, pointer_to
from rodent.schemas.faults import explain
from rodent.schemas.studies import (
    DEFAULT_VARIATION,
    SUBPOOLS,
    Group,
    PlannedGroup,
    StudyDesign,
    StudyDocument,
    StudyPlan,
    VariationSource,
)
from rodent.validation import study_surprises
from rodent.validation.checking import Checked, check_data, placed, read_json
from rodent.validation.overrides import overridden
from rodent.validation.rules import effect_unused
from rodent.validation.source_text import SourceText

Design = TypeVar("Design", bound=StudyDesign)
Found = tuple[Path, Diagnostic]


def is_study(data: object) -> bool:
    """Tell a study, even a faulty one, from an experiment."""
    return (
        isinstance(data, dict) and "arena" not in data and bool({"groups", "experiment"} & {*data})
    )


def read_study(given: object) -> tuple[StudyDocument, SourceText | None]:
    """Return the study in a file's bytes or a dict, or raise its faults."""
    read = _sound_json(given)
    return _as(StudyDocument, read.data, read.source), read.source


def read_design(given: object) -> StudyDesign:
    """The same, for a study whose experiment is given apart. One that it names is set aside."""
    read = _sound_json(given)
    if isinstance(read.data, dict):
        read.data.pop("experiment", None)
    return _as(StudyDesign, read.data, read.source)


def _sound_json(given: object) -> Checked:
    read = read_json(given)
    if not read.report.ok:
        raise InvalidExperiment(read.report.diagnostics)
    return read


def _as(kind: type[Design], data: object, source: SourceText | None) -> Design:
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        faults = explain(error, kind, data)
    raise InvalidExperiment([placed(f.to_diagnostic(), f.path, source) for f in faults])


def plan_study(design: StudyDesign, base: Document, source: SourceText | None = None) -> StudyPlan:
    """Return what is to be run in a sound experiment, or raise the study's faults."""
    readouts = design.readouts or [readout.id for readout in base.readouts]
    _refuse([*_faults_of_names(design, base), *_faults_of_size(design, base, readouts)], source)
    documents = {}
    found: list[Found] = []
    for number, group in enumerate(design.groups):
        document, diagnostics = _check_group(group, base, readouts)
        documents[group.name] = document
        found += [(("groups", number, "overrides"), one) for one in diagnostics]
    found = _worth_saying(found, design, base, documents)
    _refuse(found, source)
    variation, origin = _variation(design, base)
    control = design.control or design.groups[0].name
    return StudyPlan(
        name=design.name,
        notes=design.notes,
        experiment=base.to_dict(),
        groups=[
            PlannedGroup(
                name=group.name,
                overrides=group.overrides,
                animals=group.animals or design.animals,
                document=documents[group.name].to_dict(),
            )
            for group in sorted(design.groups, key=lambda group: group.name != control)
        ],
        readouts=readouts,
        variation=variation,
        variation_source=origin,
        seed=design.seed,
        power=design.power.model_copy(update={"sizes": sorted(set(design.power.sizes))}),
        warnings=[placed(one, path, source) for path, one in found],
    )


def _refuse(found: list[Found], source: SourceText | None) -> None:
    if any(one.severity == "error" for _, one in found):
        raise InvalidExperiment([placed(one, path, source) for path, one in found])


def _fault(code: str, message: str, *path: str | int) -> Found:
    pointer = pointer_to(path)
    return path, Diagnostic(code=code, message=message, pointer=pointer, key=f"{code}:{pointer}")


def _faults_of_names(design: StudyDesign, base: Document) -> Iterator[Found]:
    names, declared = [g.name for g in design.groups], [one.id for one in base.readouts]
    for number, name in enumerate(names):
        if name in names[:number]:
            message = f"Two groups are named {shorten(name)}. Rename one."
            yield _fault("duplicate-id", message, "groups", number, "name")
    if design.control is not None and design.control not in names:
        unknown = UnknownName("group", design.control, names)
        yield _fault("unknown-reference", f"control: {unknown}", "control")
    if not declared:
        message = "The experiment declares no read-outs, so nothing can be compared. Add some."
        yield _fault("missing-field", message, "experiment")
        return
    for number, name in enumerate(design.readouts):
        if name not in declared:
            unknown = UnknownName("read-out", name, declared)
            yield _fault("unknown-reference", f"readouts: {unknown}", "readouts", number)
        elif name in design.readouts[:number]:
            message = f"readouts lists {shorten(name)} twice. Remove one."
            yield _fault("duplicate-id", message, "readouts", number)


def _faults_of_size(design: StudyDesign, base: Document, readouts: list[str]) -> Iterator[Found]:
    power, groups = design.power, design.groups
    largest = max(power.sizes)
    if len(readouts) > limits.STUDY_READOUTS:
        message = (
            f"The experiment has {len(readouts)} read-outs, and a study compares at most "
            f"{limits.STUDY_READOUTS}. List those of interest in readouts."
        )
        yield _fault("too-large", message, "readouts")
    if power.pool_size < SUBPOOLS * largest:
        message = (
            f"power.pool must be at least {SUBPOOLS} times the largest of power.sizes, which makes "
            f"{SUBPOOLS * largest:,}. Raise it, or try smaller sizes."
        )
        yield _fault("invalid-value", message, "power", "pool")
    animals = sum(max(group.animals or design.animals, power.pool_size) for group in groups)
    draws = power.replicates * sum(power.sizes) * len(groups) * len(readouts)
    for what, amount, limit, remedy in (
        ("steps", animals * base.simulation.steps, limits.STUDY_STEPS, "pool"),
        ("draws at one size", power.replicates * largest, limits.DRAWS_AT_ONCE, "replicates"),
        ("draws in all", draws, limits.STUDY_DRAWS, "replicates"),
    ):
        if amount > limit:
            message = (
                f"The study takes {amount:,} {what}, over the limit of {limit:,}. "
                f"Lower power.{remedy}, or try smaller sizes."
            )
            yield _fault("too-large", message, "power", remedy)


def _check_group(
    group: Group, base: Document, readouts: list[str]
) -> tuple[Document, list[Diagnostic]]:
    """Return a group's experiment, or the base if it has none that is sound, and what was found."""
    try:
        checked = check_data(overridden(base.to_dict(), group.overrides))
    except RodentError as error:
        return base, [_fault("invalid-value", str(error))[1]]
    if not checked.report.ok:
        return base, checked.report.errors
    refusals = (
        _fault("invalid-value", one)[1] for one in _unfit(checked.document(), base, readouts)
    )
    surprises = (
        _fault(study_surprises.CODE, one)[1].model_copy(update={"severity": "warning"})
        for one in study_surprises.surprises(checked.document(), base)
    )
    return checked.document(), [*refusals, *checked.report.warnings, *surprises]


def _unfit(document: Document, base: Document, readouts: list[str]) -> Iterator[str]:
    for name in ("seed", "steps", "dt"):
        if getattr(document.simulation, name) != getattr(base.simulation, name):
            home = "study" if name == "seed" else "experiment"
            yield f"A group cannot set simulation.{name}. Set it for all, in the {home}."
    if document.controller.variation not in (None, base.controller.variation):
        yield "A group cannot set controller.variation. Set variation for all, in the study."
    if document.controller.model:
        yield "A study's animals are the baseline rat. Set controller.model to null."
    own, shared = definitions_of(document), definitions_of(base)
    if changed := [name for name in readouts if own.get(name) != shared[name]]:
        yield f"A group cannot change what {shorten(changed[0])} measures. Do so in the experiment."


def _worth_saying(
    found: list[Found], design: StudyDesign, base: Document, documents: dict[str, Document]
) -> list[Found]:
    """Say once what holds for every group, and nothing of an effect that a control inherits."""
    effect = base.treatment.effect
    is_used = any(document.treatment.assumed_effect for document in documents.values())
    names: dict[str, list[str]] = {}
    first: dict[str, Found] = {}
    for path, one in found:
        name = design.groups[int(path[1])].name
        is_inherited = documents[name].treatment.effect == effect
        if not (one.code == effect_unused.CODE.name and is_inherited and is_used):
            names.setdefault(one.message, []).append(name)
            first.setdefault(one.message, (path, one))

    def whose(groups: list[str]) -> str:
        if len(groups) == len(documents):
            return "Every group"
        return f"Group{'s' * (len(groups) > 1)} {', '.join(map(shorten, groups))}"

    return [
        (path, one.model_copy(update={"message": f"{whose(names[message])}: {message}"}))
        for message, (path, one) in first.items()
    ]


def _variation(design: StudyDesign, base: Document) -> tuple[dict[str, float], VariationSource]:
    if design.variation is not None:
        return design.variation, "study"
    if base.controller.variation is not None:
        return base.controller.variation, "experiment"
    return DEFAULT_VARIATION, "default"
