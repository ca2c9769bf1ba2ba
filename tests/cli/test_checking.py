"""`rodent validate` and `rodent repair`."""

import codecs
import json
from pathlib import Path

import matplotlib.image
import pytest

import rodent
from tests.support.documents import CASES
from tests.validation.linked import OPEN_FLAP, linked

TEXT = (CASES / "two_rooms.json").read_text(encoding="utf-8")
FOREIGN = TEXT.replace("West room", "西の部屋")
SLIPS = FOREIGN.replace('"thickness"', '"thicknes"').replace("[50, 50]", "[55, 50]")
SEALED = TEXT.replace('"open": true', '"open": false')


def write(text, name="study.json"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_validate_shows_the_line_and_marks_the_span(command):
    status, out, _ = command("validate", write(FOREIGN.replace("[0, 0, 50,", "[-3, 0, 50,")))
    heading, line, marks, repair, *_, tally = out.splitlines()
    assert status == 1
    assert heading.startswith("study.json:11:47: error [outside-arena] Region 'west'")
    wide_characters = 4
    assert marks.index("^") == line.index("[-3") + wide_characters
    assert marks.count("^") == len("[-3, 0, 50, 100]")
    assert (repair, tally) == ("  repair: Trim it to the floor", "study.json: 1 error")


def test_an_object_spread_over_lines_is_shown_with_its_id(command):
    out = command("validate", write(json.dumps(json.loads(SEALED), indent=2))).out
    assert '"id": "east"' in out


def test_warnings_alone_exit_with_0(command):
    status, out, _ = command("validate", write(SEALED), "mcsf")
    assert status == 0
    assert out.splitlines()[-2:] == ["study.json: 1 warning", "mcsf: no errors or warnings"]


def test_json_for_one_file_is_the_report(command):
    status, out, _ = command("validate", write(SLIPS), "--json")
    assert (status, json.loads(out)) == (1, rodent.validate("study.json").to_dict())


def test_every_file_is_reported_though_one_is_missing(command):
    status, out, err = command(
        "validate", "gone.json", write("{", "bad.json"), write(TEXT), "--json"
    )
    assert status == 1
    assert [(report["file"], report["ok"]) for report in json.loads(out)] == [
        ("gone.json", False),
        ("bad.json", False),
        ("study.json", True),
    ]
    assert "gone.json" in err


@pytest.mark.parametrize("content", [b"", b"{\n", b"\xff", b"[]", b'{"\\u001b[2J": 1}'])
@pytest.mark.parametrize("name", ["validate", "repair"])
def test_what_is_no_document_gets_a_message(command, name, content):
    Path("study.json").write_bytes(content)
    status, out, err = command(name, "study.json")
    assert status == 1
    assert "error" in (out + err).lower()
    assert "\x1b" not in out + err


def red_share_by_half(path):
    red, green = matplotlib.image.imread(path).transpose(2, 0, 1)[:2]
    shaded, middle = red - green > 0.08, red.shape[1] // 2
    return shaded[:, : middle - 60].mean(), shaded[:, middle:].mean()


def test_the_plot_shades_the_unreachable_floor(command):
    assert command("validate", write(SEALED), "--plot", "sealed.png").status == 0
    assert command("validate", write(TEXT), "--plot", "open.png").status == 0
    (west, east), (clear_west, clear_east) = map(red_share_by_half, ("sealed.png", "open.png"))
    assert east > clear_east + 0.2
    assert west == pytest.approx(clear_west, abs=0.03)


def test_the_plot_follows_passages_and_the_doors_that_triggers_open(command):
    def shaded(document):
        command("validate", write(json.dumps(document)), "--plot", "reach.png")
        return sum(red_share_by_half("reach.png"))

    shut = {"/arenas/0/doors/0/open": False}
    clear = shaded(linked())
    assert clear < 0.05
    assert shaded(linked(shut)) > clear + 0.05
    assert shaded(linked(shut | {"/triggers/0/actions/-": OPEN_FLAP})) < clear + 0.01
    lost = json.dumps(linked({"/arenas/0/entry_points": []}))
    assert "not drawn" in command("validate", write(lost), "--plot", "lost.png").err


def test_the_plot_needs_one_readable_document(command):
    assert "one at a time" in command("validate", "mcsf", "t_maze", "--plot", "a.png").err
    assert "not drawn" in command("validate", write("{}"), "--plot", "a.png").err
    assert not Path("a.png").exists()


def test_repair_shows_a_diff_and_writes_nothing(command):
    status, out, _ = command("repair", write(SLIPS))
    assert status == 0
    assert [line[0] for line in out.splitlines() if line[:2] in ("- ", "+ ")] == list("-+-+")
    assert Path("study.json").read_text(encoding="utf-8") == SLIPS


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("  ", "\t").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
    ],
)
def test_writing_changes_only_the_faults(command, save):
    (path := Path("study.json")).write_bytes(save(SLIPS))
    path.chmod(0o640)
    mode = path.stat().st_mode
    assert command("repair", path, "--write").status == 0
    assert (path.read_bytes(), path.stat().st_mode) == (save(FOREIGN), mode)
    assert list(Path().iterdir()) == [path]


def test_big_endian_text_stays_utf_16(command):
    Path("study.json").write_bytes(codecs.BOM_UTF16_BE + SLIPS.encode("utf-16-be"))
    command("repair", "study.json", "--write")
    assert Path("study.json").read_text(encoding="utf-16") == FOREIGN


def test_a_failed_write_leaves_the_file_whole(command, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("{")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    status, _, err = command("repair", write(SLIPS), "--write")
    assert (status, "No space left" in err) == (1, True)
    assert [path.read_text(encoding="utf-8") for path in Path().iterdir()] == [SLIPS]


def test_an_unsafe_repair_needs_consent(command):
    assert "--unsafe" in command("repair", write(SEALED), "--write").out
    assert Path("study.json").read_text(encoding="utf-8") == SEALED
    assert command("repair", "study.json", "--write", "--unsafe").status == 0
    assert Path("study.json").read_text(encoding="utf-8") == TEXT


def test_repair_exits_with_1_while_errors_remain(command):
    assert command("repair", write(SLIPS.replace('"dt": 0.1', '"dt": 9')), "--write").status == 1
    assert [d.pointer for d in rodent.validate("study.json").diagnostics] == ["/simulation/dt"]


def test_a_run_shows_warnings_and_is_stopped_by_errors(command):
    status, out, err = command("run", write(SEALED), "--steps", 5, "--json")
    assert (status, json.loads(out)["steps"]) == (0, 5)
    assert "the closed door 'gate'" in err
    status, out, err = command("run", write(SLIPS), "--steps", 5)
    assert (status, out) == (1, "")
    assert "Line 16" in err


def test_validate_knows_a_study_and_repair_leaves_it_alone(command):
    Path("lab").mkdir()
    rodent.experiment("open_field").save("lab/field.json")
    text = (
        '{"experiment": "field.json",\n"groups": [{"name": "a"}, {"name": "b"}],\n"control": "a"}'
    )
    assert (
        command("validate", write(text, "lab/s.json")).out == "lab/s.json: no errors or warnings\n"
    )
    faulty = write(text.replace('"control": "a"', '"control": "c"'), "lab/s.json")
    status, out, _ = command("validate", faulty)
    assert status == 1
    assert out.startswith("lab/s.json:3:12: error [unknown-reference] control:")
    assert [found.pointer for found in rodent.validate(faulty).errors] == ["/control"]
    assert [found.code for found in rodent.validate({"groups": 3}).errors] == [
        "invalid-value",
        "missing-field",
    ]
    for line in (
        ("repair", faulty, "--write", "--unsafe"),
        ("validate", faulty, "--plot", "p.png"),
    ):
        status, _, complaint = command(*line)
        assert status != 0
        assert "is a study" in complaint
