"""The checks that stand before anything is stored or queued."""

from collections.abc import Iterable, Iterator

from rodent.analysis.recording import changes_as_written
from rodent.engine.interventions import read_changes
from rodent.errors import InvalidExperiment, RodentError
from rodent.geometry import whole_plan
from rodent.schemas import Diagnostic, Document
from rodent.schemas.document import document_sha256
from rodent.schemas.messages import (
    Accepted,
    AcceptedPlan,
    JsonObject,
    Plan,
    PlannedStudy,
    StudyCheck,
    StudyRequest,
    StudySize,
    Template,
)
from rodent.validation import check_content, check_data
from rodent.validation.overrides import overridden
from rodent.validation.studies import plan_study, read_design
from rodent_presets import preset_paths
from rodent_service.logs import log


def sound_templates() -> Iterator[Template]:
    for name, path in preset_paths().items():
        try:
            document = check_content(path.read_bytes()).document()
        except InvalidExperiment as faults:
            log.error("The preset %s has errors, and is not offered: %s", name, faults)
        else:
            yield Template(
                name=name, title=document.name, notes=document.notes, document=document.to_dict()
            )


def accept_document(data: JsonObject) -> Accepted:
    checked = check_data(data)
    document = checked.document().to_dict()
    return Accepted(
        document=document, sha256=document_sha256(document), warnings=checked.report.warnings
    )


def _of_variant(name: str, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [d.model_copy(update={"message": f"Variant '{name}': {d.message}"}) for d in diagnostics]


def accept_plan(plan: Plan) -> AcceptedPlan:
    base = Document.model_validate(plan.document)
    documents, warnings = {}, []
    for name, overrides in plan.variants.items():
        try:
            checked = check_data(overridden(plan.document, overrides))
            documents[name] = checked.document()
        except InvalidExperiment as faults:
            raise InvalidExperiment(_of_variant(name, faults.diagnostics)) from None
        except RodentError as error:
            raise RodentError(f"Variant '{name}': {error}") from None
        clock = documents[name].simulation
        if (clock.seed, clock.steps) != (base.simulation.seed, base.simulation.steps):
            raise RodentError(
                f"Variant '{name}' cannot set the seed or the steps. The batch sets them."
            )
        warnings += _of_variant(name, checked.report.warnings)
    for document in documents.values() or [base]:
        made = read_changes(document, whole_plan(document), plan.changes, plan.steps)
    if any(i.step and i.change.sets_model for i in made):
        raise RodentError(
            "A queued run keeps one model throughout. Use a live run to change it midway."
        )
    variants = {name: document.to_dict() for name, document in documents.items()}
    return AcceptedPlan(changes=changes_as_written(made), variants=variants, warnings=warnings)


def accept_study(asked: StudyRequest) -> PlannedStudy:
    try:
        design = read_design(asked.design)
        plan = plan_study(design, Document.model_validate(asked.document))
    except InvalidExperiment as faults:
        return PlannedStudy(check=StudyCheck(ok=False, diagnostics=faults.diagnostics, size=None))
    size = StudySize(
        animals=plan.total_animals,
        steps=plan.total_steps,
        readouts=plan.readouts,
        variation=plan.variation,
        variation_source=plan.variation_source,
    )
    check = StudyCheck(ok=True, diagnostics=plan.warnings, size=size)
    return PlannedStudy(check=check, design=design.model_dump(mode="json"), plan=plan)
