"""Checks a document from its bytes to its geometry, and gathers all that is found."""

import functools
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from rodent.errors import InvalidExperiment
from rodent.schemas import Diagnostic, Document, Repair, Report, limits
from rodent.schemas.diagnostics import Path, pointer_to
from rodent.validation.findings import Code, Finding, object_of, value_at
from rodent.validation.rules import RULES
from rodent.validation.source_text import SourceText
from rodent.validation.structure import codes, reading
from rodent.validation.structure.fields import read_fields, with_repair
from rodent.validation.structure.references import check_references
from rodent.validation.structure.salvage import salvage, whole_subject
from rodent.validation.subject import Subject

CODES = [*codes.STRUCTURE_CODES.values(), *(rule.CODE for rule in RULES)]
"""Every kind of fault, in the order in which they are reported."""
_NAMING = ("id", "region", "step", "door", "source", "entry_point", "name")


class Checked(NamedTuple):
    """A report, and as much of the document as could be read."""

    report: Report
    data: Any = None
    source: SourceText | None = None
    subject: Subject | None = None

    def document(self) -> Document:
        """Return the document, or raise its errors."""
        if self.subject is None or not self.report.ok:
            raise InvalidExperiment(self.report.diagnostics)
        return self.subject.document


def check_content(content: bytes) -> Checked:
    """Check a file's bytes. Diagnostics then have lines and columns."""
    try:
        source = SourceText(reading.decode(content))
    except reading.Unreadable as fault:
        return _refusal(fault, None)
    return _check(source.text, source)


def check_data(data: object) -> Checked:
    """Check a dict. Nothing that is returned shares memory with it."""
    try:
        return _check(reading.encode(data), None)
    except reading.Unreadable as fault:
        return _refusal(fault, None)


def check_document(document: Document) -> Checked:
    """Check a document that may have been edited. The result is shared, so never change it."""
    # The seed is left out, so that trying one seed after another is checked only once.
    try:
        text = document.model_dump_json(exclude={"simulation": {"seed"}}, warnings=False)
    except ValueError as error:  # a list accepts anything that is appended to it
        message = f"The document is not plain data: {error}."
        return _refusal(reading.Unreadable(codes.INVALID_VALUE, message), None)
    return _check_dumped(text)


def read_json(given: object) -> Checked:
    """Read a file's bytes, or a dict, that holds something other than an experiment."""
    source = None
    try:
        source = SourceText(reading.decode(given)) if isinstance(given, bytes) else None
        data, repeated_keys = reading.parse(source.text if source else reading.encode(given))
    except reading.Unreadable as fault:
        return _refusal(fault, source)
    found = [(codes.DUPLICATE_KEY, finding) for finding in repeated_keys]
    return Checked(Report.of(list(_diagnostics(found, data, source))), data, source)


def placed(diagnostic: Diagnostic, path: Path, source: SourceText | None) -> Diagnostic:
    """Return a diagnostic that points at `path`, with its line if there is text."""
    span = _span_of(source, diagnostic.code, path) if source else {}
    return diagnostic.model_copy(update={"pointer": pointer_to(path), "repair": None, **span})


@functools.lru_cache(maxsize=16)
def _check_dumped(text: str) -> Checked:
    return _check(text, None)


def _check(text: str, source: SourceText | None) -> Checked:
    try:
        data, repeated_keys = reading.parse(text)
    except reading.Unreadable as fault:
        return _refusal(fault, source)
    document, faults = read_fields(data)
    refused = len(faults) > limits.DIAGNOSTICS or any(f.code == "too-large" for f in faults)
    bad_names = [] if refused else list(islice(check_references(data), limits.DIAGNOSTICS + 1))

    subject = None
    if document and not bad_names:
        subject = whole_subject(document, data)
    elif isinstance(data, dict) and not refused:
        hidden, subject = salvage(data, faults, [finding.path for _, finding in bad_names])
        faults += hidden
    found = [(codes.DUPLICATE_KEY, finding) for finding in repeated_keys]
    found += [*(with_repair(data, fault) for fault in faults), *bad_names]
    if len(found) > limits.DIAGNOSTICS:
        message = f"There are more faults than the {limits.DIAGNOSTICS:,} listed. Mend these first."
        found[limits.DIAGNOSTICS :] = [(codes.TOO_LARGE, Finding((), message))]
    elif subject:
        # Two corners that all but coincide make the geometry library divide by zero, harmlessly.
        with np.errstate(divide="ignore", invalid="ignore"):
            found += [(rule.CODE, finding) for rule in RULES for finding in rule.check(subject)]
    found.sort(key=lambda entry: CODES.index(entry[0]))
    return Checked(Report.of(list(_diagnostics(found, data, source))), data, source, subject)


def _refusal(fault: reading.Unreadable, source: SourceText | None) -> Checked:
    span: dict[str, int] = {}
    if fault.at is not None:
        source = source or SourceText(fault.text)
        span = _span(source, fault.at, min(fault.at + 1, len(source.text)))
    elif source and fault.path is not None:
        span = _span_of(source, fault.code.name, fault.path)
    finding = Finding(fault.path or (), fault.message)
    key = f"{fault.code.name}:{pointer_to(finding.path)}"
    return Checked(Report.of([_diagnostic(fault.code, finding, key, span)]), source=source)


def _diagnostics(
    found: list[tuple[Code, Finding]], data: Any, source: SourceText | None
) -> Iterator[Diagnostic]:
    seen: Counter[str] = Counter()
    for code, finding in found:
        # Which field of an object shows a geometric fault may change while the fault lasts.
        about = object_of(finding.path) if code.category == "geometry" else finding.about
        key = f"{code.name}:{pointer_to(_by_names(data, about or finding.path))}"
        seen[key] += 1
        key += f"#{seen[key]}" if seen[key] > 1 else ""
        yield _diagnostic(
            code, finding, key, _span_of(source, code.name, finding.path) if source else {}
        )


def _by_names(data: Any, path: Path) -> Iterator[str | int]:
    """Yield a path with names in place of list positions, which do not last."""
    for part in path:
        data = name = value_at(data, (part,))
        if isinstance(data, dict):
            name = next((data[field] for field in _NAMING if field in data), None)
        named = isinstance(name, str) or (isinstance(data, dict) and isinstance(name, int))
        yield str(name)[:100] if isinstance(part, int) and named else part


def _diagnostic(code: Code, finding: Finding, key: str, span: dict[str, int]) -> Diagnostic:
    return Diagnostic(
        code=code.name,
        severity=code.severity,
        category=code.category,
        message=finding.message,
        pointer=pointer_to(finding.path),
        related=list(finding.related),
        key=key,
        repair=Repair(id=f"repair:{key}", **finding.fix._asdict()) if finding.fix else None,
        **span,
    )


def _span_of(source: SourceText, code: str, path: Path) -> dict[str, int]:
    member, exact = source.find(path)
    names_key = code in (codes.UNKNOWN_FIELD.name, codes.DUPLICATE_KEY.name)
    if exact and (names_key or (code == codes.UNKNOWN_REFERENCE.name and path[0] == "materials")):
        return _span(source, member.start, member.key_end)
    return _span(source, member.value_start, member.end)


def _span(source: SourceText, start: int, end: int) -> dict[str, int]:
    places = (*source.line_and_column(start), *source.line_and_column(end))
    return dict(zip(("line", "column", "end_line", "end_column"), places, strict=True))
