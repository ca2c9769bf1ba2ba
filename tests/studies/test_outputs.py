import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest

import rodent
from rodent.studies.result import FILES

HOSTILE = '=<script>"a",$\\x{$</title>'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_command_writes_everything_and_users_text_stays_text(design, command):
    design["groups"][1]["name"] = design["name"] = design["notes"] = HOSTILE
    design["experiment"]["name"] = design["experiment"]["readouts"][0]["label"] = HOSTILE
    Path("study.json").write_text(json.dumps(design))
    done = command("study", "study.json", "--out", "new/folder")
    assert done.status == 0
    assert "researcher's assumption" in done.out
    out = Path("new/folder")
    assert {path.name for path in out.iterdir()} == set(FILES)
    again = rodent.StudyResult.from_dict(json.loads((out / "result.json").read_bytes()))
    assert again.file("report.html") == (out / "report.html").read_bytes()

    page = Page((out / "report.html").read_text("utf-8"))
    assert not page.tags & {"script", "link", "iframe"}
    assert [address[:15] for address in page.addresses] == ["data:image/png;"] * 4
    for words in (HOSTILE, again.methods, *again.assumptions, "censored"):
        assert words in page.text
    everything = [page.text, done.out, (out / "result.json").read_text("utf-8")]
    for path in out.glob("*.csv"):
        table = pd.read_csv(path)
        assert f"'{HOSTILE}" in set(table.group)
        assert table.simulated.all()
        assert table.assumed_effect.any()
        assert set(table.assumed_variation) == {"default"}
        everything.append(" ".join(table.columns))
    assert not re.search(r"\bp[-_ ]?val|\bp ?[<=]|significan", " ".join(everything), re.IGNORECASE)


def test_the_command_refuses_a_bad_folder_and_never_replaces_its_input(design, command):
    Path("result.json").write_text(text := json.dumps(design))
    assert "already used" in command("study", "result.json", "--out", ".").err
    assert "Cannot make the folder" in command("study", "result.json", "--out", "result.json").err
    assert Path("result.json").read_text() == text
    assert json.loads(command("study", "result.json", "--json").out)["simulated"]


def test_pictures_show_the_records_figures_and_say_what_they_assume(result, tmp_path):
    figure = result.plot_power(tmp_path / "power.svg", readouts="distance_cm")
    (ax,) = figure.axes
    curve = result.power().query("readout == 'distance_cm'")
    assert ax.lines[-1].get_xydata().tolist() == curve[["animals", "power"]].to_numpy().tolist()
    assert (tmp_path / "power.svg").exists()
    maps = result.heatmap()
    assert len({ax.images[0].norm.vmax for ax in maps.axes[:2]}) == 1
    for picture in (figure, maps, result.plot(), result.plot_effects(readouts=["distance_cm"])):
        assert re.match("Simulated.*by default.*assumed effect", picture.texts[-1].get_text())


def test_slips_are_told_their_remedy(design, result, tmp_path):
    study = rodent.study(design)
    for slip, remedy in (
        (lambda: result.plot(readouts="distance"), "Did you mean 'distance_cm'"),
        (lambda: result.report(tmp_path / "report.pdf"), "end its name in .html"),
        (lambda: result.file("report.pdf"), "Did you mean"),
        (lambda: rodent.StudyResult.from_dict(design), "no study's result"),
        (lambda: study.animal("treatd", 1), "Did you mean 'treated'"),
        (lambda: study.animal("treated", 0), "at least 1"),
        (lambda: study.run(workers=0), "at least 1"),
    ):
        with pytest.raises(rodent.RodentError, match=remedy):
            slip()
