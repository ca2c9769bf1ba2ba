"""A study as one HTML page, which runs no script and loads nothing.

It is built as a tree and not as text, so whatever users wrote stays text.
"""

import base64
from collections.abc import Iterable, Mapping
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from rodent.schemas.document import document_sha256
from rodent.schemas.study_results import ReadoutResult, Sample, StudyRecord
from rodent.studies import wording
from rodent.studies.plots import COLOURS

Content = Element | str
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_PIXELS_SHOWN = 2 / 3  # so that pictures stay sharp on dense screens


def report_html(record: StudyRecord, pictures: Mapping[str, bytes]) -> str:
    """Return the page, given the PNG of `power`, `groups`, `effects` and `heatmaps`."""
    plan = record.plan
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", f"{plan.name} (simulated study)"),
        _tag("style", Path(__file__).with_suffix(".css").read_text("utf-8")),
    )
    main = _tag(
        "main",
        *_opening(record),
        *_power(record),
        *_footnote(record),
        _picture(pictures["power"], "Power against animals a group, for each read-out"),
        *_effects(record),
        *_footnote(record),
        _picture(pictures["effects"], "Each group's difference from the control"),
        _tag("h2", "The groups"),
        _picture(pictures["groups"], "Each animal's read-outs, by group"),
        _picture(pictures["heatmaps"], "A heat map of the floor for each group"),
        _means(record),
        *_footnote(record),
        *_methods(record),
    )
    page = _tag("html", head, _tag("body", main), lang="en")
    return f"<!doctype html>\n{tostring(page, 'unicode', method='html')}\n"


def _opening(record: StudyRecord) -> Iterable[Element]:
    plan = record.plan
    yield _tag("span", "Simulated study", class_="mark")
    yield _tag("h1", plan.name or "Untitled study")
    about = f'{plan.experiment["name"]}: {len(plan.groups)} groups, against "{plan.groups[0].name}"'
    yield _tag("p", about, class_="soft")
    if plan.notes:
        yield _tag("p", plan.notes, class_="notes")
    cautions = [*record.assumptions, *(f"Warning: {one.message}" for one in plan.warnings)]
    items = _tag("ul", *(_tag("li", caution) for caution in cautions))
    yield _tag("section", _tag("h2", "What this assumes"), items, class_="assumptions")


def _power(record: StudyRecord) -> Iterable[Element]:
    target, groups = wording.percent(record.plan.power.target), record.plan.groups
    yield _tag("h2", "How many animals")
    yield _note(
        "The smaller figures, and the bands below, are 95 % limits of the simulation's own error. "
        "They do not cover the model or the assumptions being wrong. Where a group does not "
        "differ from the control, its power is the test's false-positive rate."
    )
    yield _table(
        ("Read-out", "Group", f"Animals a group for {target} power", "Power as planned", "Planned"),
        {
            _tag("th", readout.label): [
                (
                    _group(record, number),
                    _figure(*wording.animals(one.needed, record.sizes), tag="strong"),
                    _figure(*wording.chance(one.planned_power)),
                    f"{groups[number].animals} against {groups[0].animals}",
                )
                for number, one in enumerate(readout.comparisons, 1)
            ]
            for readout in record.readouts
        },
    )


def _effects(record: StudyRecord) -> Iterable[Element]:
    yield _tag("h2", "Effect sizes")
    yield _note(
        "Each is a group less the control, with its 95 % interval. The cohort is one study of the "
        f"planned size, and another seed gives another. The model's effect is from all "
        f"{record.plan.power.pool_size:,} animals a group, and is what the power rests on."
    )
    yield _table(
        ("Read-out", "Group", "Cohort: difference", "Hedges' g", "Model: difference", "Hedges' g"),
        {
            _readout(readout): [
                (
                    _group(record, number),
                    *(
                        _figure(*wording.estimate(size), class_="stacked")
                        for effect in (one.cohort, one.pool)
                        for size in (effect.difference, effect.hedges_g)
                    ),
                )
                for number, one in enumerate(readout.comparisons, 1)
            ]
            for readout in record.readouts
        },
    )


def _means(record: StudyRecord) -> Element:
    return _table(
        ("Read-out", "Group", "Cohort: mean", "Animals", "Model: mean", "Animals"),
        {
            _readout(readout): [
                (_group(record, number), *_sample(one.cohort), *_sample(one.pool))
                for number, one in enumerate(readout.groups)
            ]
            for readout in record.readouts
        },
    )


def _methods(record: StudyRecord) -> Iterable[Element]:
    yield _tag("h2", "Methods")
    yield _tag("p", record.methods)
    definitions = {_tag("th", one.label): [(one.id, one.definition)] for one in record.readouts}
    yield _table(("Read-out", "Id", "Definition"), definitions)
    yield _note(f"The experiment's SHA-256 is {document_sha256(record.plan.experiment)}.")


def _sample(sample: Sample) -> tuple[Content, Content]:
    gaps = {"censored": sample.censored, "with no value": sample.missing}
    remark = ", ".join(f"{count:,} {what}" for what, count in gaps.items() if count)
    return _figure(*wording.estimate(sample.mean)), _figure(f"{sample.animals:,}", remark)


def _readout(readout: ReadoutResult) -> Element:
    remark = {
        "latency": f"mean restricted to {readout.horizon_s or 0:,.10g} s",
        "choice": "share of those that chose",
    }.get(readout.kind)
    return _tag(
        "th", wording.titled(readout), *([_tag("div", _tag("small", remark))] if remark else [])
    )


def _group(record: StudyRecord, number: int) -> Element:
    group = record.groups[number]
    dot = _tag("span", class_="dot", style=f"background: {COLOURS[number]}")
    return _tag("span", dot, wording.starred(group))


def _footnote(record: StudyRecord) -> Iterable[Element]:
    if any(group.assumed_effect for group in record.groups):
        yield _tag("p", _tag("small", "* Its treatment's effect is the researcher's assumption."))


def _figure(value: str, remark: str, tag: str = "span", **attributes: str) -> Element:
    aside: list[Content] = [" ", _tag("small", f"({remark})")] if remark else []
    return _tag("span", _tag(tag, value), *aside, **attributes)


def _note(text: str) -> Element:
    return _tag("p", text, class_="soft")


def _table(
    headers: Iterable[str], blocks: Mapping[Element, Iterable[Iterable[Content]]]
) -> Element:
    """Return a table in which each block of rows shares its first cell."""
    table = _tag("table", _tag("thead", _tag("tr", *(_tag("th", h, scope="col") for h in headers))))
    for heading, block in blocks.items():
        rows = [_tag("tr", *(_tag("td", cell) for cell in row)) for row in block]
        heading.attrib |= {"scope": "rowgroup", "rowspan": str(len(rows))}
        rows[0].insert(0, heading)
        table.append(_tag("tbody", *rows))
    return _tag("div", table, class_="table", tabindex="0")


def _picture(png: bytes, description: str) -> Element:
    width = round(int.from_bytes(png[16:20]) * _PIXELS_SHOWN)  # where a PNG's header has it
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return _tag("img", src=source, alt=description, width=str(width))


def _tag(name: str, *contents: Content, **attributes: str) -> Element:
    element = Element(name, {key.rstrip("_"): value for key, value in attributes.items()})
    for content in contents:
        if isinstance(content, Element):
            element.append(content)
        elif len(element):
            element[-1].tail = content
        else:
            element.text = content
    return element
