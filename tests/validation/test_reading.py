"""Files as people save them, and input that is no document at all."""

import codecs
import itertools
import json
import random

import pytest

import rodent
from tests.support.crowded import crowded_document
from tests.support.documents import CASES, document, source
from tests.validation.support import covered, garbled, only, rooms

TEXT = (CASES / "two_rooms.json").read_text(encoding="utf-8")
FOREIGN = TEXT.replace('"id": "gate",', '"id": "gate", "label": "门 ворота 🐀\u2028",')
FORMS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-le"),
}
each_form = pytest.mark.parametrize("save", FORMS.values(), ids=FORMS)


@each_form
def test_a_file_reads_the_same_however_it_was_saved(save, tmp_path):
    (path := tmp_path / "study.json").write_bytes(save(FOREIGN))
    assert rodent.experiment(path).to_dict() == rodent.experiment(json.loads(FOREIGN)).to_dict()


@each_form
def test_columns_count_characters(save):
    text = FOREIGN.replace('"width": 12', '"width": 120').replace('{\n  "sch', '{"é": 1,\n  "sch')
    first, second = rodent.validate(save(text)).diagnostics
    assert (first.line, first.column, covered(text, first)) == (1, 2, '"é"')
    assert (second.line, covered(text, second)) == (19, "120")


@each_form
@pytest.mark.parametrize(
    ("old", "new", "line", "span", "words"),
    [
        ('"heading": 0}', '"heading": 0,}', 5, ",", "comma"),
        ('"wood_chip"}', '"wood_chip"},', 13, ",", "comma"),
        ('"depth": 100,', '"depth": 100, // cm', 9, "/", "comments"),
        ('  "rat"', '  /* the rat */\n  "rat"', 5, "/", "comments"),
        ('"open": true', '"open": True', 19, "T", "lower case"),
        ('"Two rooms"', "\u201cTwo rooms\u201d", 3, "\u201c", "double quotes"),
    ],
)
def test_a_syntax_error_is_reported_at_its_line(save, old, new, line, span, words):
    text = TEXT.replace(old, new)
    (found,) = rodent.validate(save(text)).diagnostics
    assert (found.code, found.line, covered(text, found)) == ("syntax", line, span)
    assert words in found.message


def test_a_legacy_encoding_is_refused_at_its_line():
    found = only(TEXT.replace("West room", "Café").encode("cp1252"), "syntax")
    assert found.line == 11
    assert "UTF-8" in found.message


def test_a_repeated_key_is_reported_at_its_second_use():
    text = TEXT.replace('"depth": 100,', '"depth": 100,\n"width": 100,')
    (found,) = rodent.validate(text.encode()).diagnostics
    assert (found.code, found.pointer, found.line) == ("duplicate-key", "/arena/width", 10)
    assert covered(text, found) == '"width"'
    with pytest.raises(rodent.InvalidExperiment, match="twice"):
        rodent.repair(text.encode())


def with_events(count):
    lamp = source("light", (5, 5), events=[{"step": 1, "active": True}] * count)
    return document(stimuli=[lamp])


def padded(size):
    return TEXT.encode().ljust(size)


def nested(depth):
    return ("[" * depth + "]" * depth).encode()


@pytest.mark.parametrize(
    ("make", "limit", "words"),
    [
        (padded, 2_000_000, "2 MB"),
        (nested, 32, "32 levels"),
        (lambda count: crowded_document(walls=count), 2000, "2,001 walls"),
        (lambda count: crowded_document(regions=count), 500, "501 regions"),
        (lambda count: crowded_document(sources=count), 64, "limit is 64"),
        (lambda count: [[]] * count, 100_000, "lists and objects"),
        (with_events, 10_000, "10,001 events"),
    ],
)
def test_a_limit_is_exact_and_refused_by_name(make, limit, words):
    assert "too-large" not in {found.code for found in rodent.validate(make(limit)).diagnostics}
    assert words in only(make(limit + 1), "too-large").message


def test_a_flood_of_faults_is_cut_short():
    report = rodent.validate(rooms({}) | {f"field{n}": n for n in range(3000)})
    assert len(report.diagnostics) == 1001
    assert report.diagnostics[0].code == "too-large"


def check_report(source):
    report = rodent.validate(source)
    printed = json.dumps(report.to_dict(), allow_nan=False, ensure_ascii=False).encode()
    assert json.loads(printed)["ok"] is (not report.errors)
    assert len({found.key for found in report.diagnostics}) == len(report.diagnostics)
    return report


LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    "given",
    [
        *(
            b"",
            b" ",
            b"\xff",
            b"\xff\xfe{",
            b"null",
            b"5",
            b'"text"',
            b"[]",
            b"{}",
            b"{",
            b"\0" * 8,
        ),
        *(nested(100_000), b"9" * 5000, b'{"name": "\\ud800"}', b'[{"a": 1, "a": 2}]'),
        *(None, 5, {1: 2}, {(1, 2): 3}, {"rat": {1, 2}}, {"rat": LOOP}, {"rat": 10**5000}),
        {"materials": {"rubber": {"[key]": 1}, "[key]": 2}},
    ],
    ids=itertools.count(),
)
def test_what_is_no_document_gets_a_report(given):
    assert not check_report(given).ok


def corrupted(seed):
    rng = random.Random(seed)
    content = bytearray(rng.choice(list(FORMS.values()))(FOREIGN))
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(content))
        scraps = (rng.randbytes(1), b"", b"-", b"9", b"e9", b"\\", b"[", b"}", b'"', b"NaN")
        content[at : at + rng.randrange(3)] = rng.choice(scraps)
    return bytes(content)


def test_random_and_corrupted_bytes_get_a_report():
    for seed in range(500):
        assert not check_report(random.Random(seed).randbytes(seed % 60)).ok
        check_report(corrupted(seed))


def check_garbled(seed):
    made = garbled(seed)
    report = check_report(made)
    assert [d.key for d in check_report(json.dumps(made).encode()).diagnostics] == [
        d.key for d in report.diagnostics
    ]
    return made, report


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_garbled_documents_get_a_report(first):
    refused = [not check_garbled(seed)[1].ok for seed in range(first, first + 100)]
    assert sum(refused) > 50
