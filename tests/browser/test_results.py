"""A run's results, and two runs side by side, held against Python's."""

import json
import re
import uuid

import numpy as np
import pytest
from playwright.sync_api import expect

import rodent
from rodent.analysis.summary import flatten_summary
from tests.support.browser import HOSTILE, press, review
from tests.support.team import ok
from tests.support.watching import cells, painted, uploaded

DASH = "\N{EN DASH}"
CLOSE = {300: {"doors": {"gate": False}}}


def section(page, name):
    return page.get_by_role("region", name=name, exact=True)


def number(text):
    return None if text in ("Never", DASH) else float(re.sub(r",|%| \D+$", "", text))


def as_shown(values):
    """Figures have two decimals, or three digits below 1."""
    return [v and pytest.approx(v, abs=0.00501 * min(abs(v), 1)) for v in values]


def figures(page, name):
    expect(section(page, name)).to_be_visible()
    return [number(text) for text in section(page, name).locator("dd").all_inner_texts()]


def saved(page, name, folder, role="link"):
    with page.expect_download() as download:
        page.get_by_role(role, name=name, exact=True).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_the_report_and_its_files_equal_the_run_in_python(visitor, team, tmp_path):
    document = team.edited()
    document["arena"]["regions"][0]["label"] = document["stimuli"][0]["label"] = HOSTILE
    document["arena"]["doors"][0] |= {"open": False, "events": [{"step": 5, "open": True}]}
    ok(team.save(document))
    made = team.submit("runs", steps=1500, changes={1400: {"doors": {"gate": False}}})
    run = rodent.experiment(document).run(1500, changes={1400: {"doors": {"gate": False}}})
    summary, rows = run.summary(), run.to_dataframe()
    page = visitor(team.add("observer")).open(f"/runs/{made['id']}/results")

    totals = ("steps", "duration_s", "distance_cm", "mean_speed_cm_s")
    assert figures(page, "Summary") == as_shown(summary[name] for name in totals)
    *response, dominant = summary["response"].values()
    assert figures(page, "Response") == as_shown(response)
    dwell, exposure = cells(page, "Dwell by region"), cells(page, "Exposure by source")
    assert [row[0] for row in dwell] == [HOSTILE, "East room", "nest", "Outside every region"]
    for (_, share, *shown), region in zip(dwell, summary["regions"].values(), strict=True):
        assert number(share) == pytest.approx(region.pop("steps") / 15, abs=0.051)
        assert list(map(number, shown)) == as_shown(region.values())
    order = "mean_exposure", "max_exposure", "exposure_auc", "steps_exposed", "first_exposure_step"
    for (_, *shown), (name, source) in zip(exposure, summary["stimuli"].items(), strict=True):
        assert list(map(number, shown)) == as_shown([*map(source.get, order), dominant[name]])
    expect(page.get_by_role("figure", name="Exposure over time")).to_contain_text(HOSTILE)
    expect(section(page, "Provenance")).to_contain_text(run.provenance["document_sha256"])

    path = painted(page, "Path of the run")
    assert path[(10 * rows.z).astype(int), (10 * rows.x).astype(int)].all()
    assert path.mean() < 0.2
    visits, *_ = np.histogram2d(rows.z[1:], rows.x[1:], bins=50, range=[(0, 100)] * 2)
    np.testing.assert_array_equal(painted(page, "Heat map of the run"), visits > 0)
    expect(section(page, "Path").locator("[data-open=true]")).to_have_count(1)
    review(page, "results")

    (python := tmp_path / "python").mkdir()
    csv = saved(page, "CSV", tmp_path)
    assert csv.read_bytes() == run.export(python / "run.csv").read_bytes()
    saved(page, "Metadata", tmp_path)
    for file in (csv, saved(page, "Parquet", tmp_path), saved(page, "JSON", tmp_path)):
        assert rodent.load_run(file).digest() == run.digest()
    document_file = saved(page, "Document", tmp_path, "button")
    assert json.loads(document_file.read_bytes()) == run.provenance["document"]
    expect(page.get_by_role("link", name="gate closes")).to_have_attribute(
        "href", f"/runs/{made['id']}?step=1401"
    )


def test_two_runs_are_compared(visitor, team):
    first = team.submit("runs", steps=900)["id"]
    document = team.edited(stimuli=team.edited()["stimuli"][:2])
    document["stimuli"][0]["intensity"] = 30
    document["rat"]["heading"], document["notes"] = 90, HOSTILE
    ok(team.save(document))
    seed = 2**63 - 1
    team.submit("runs", steps=1200, seed=seed, changes=CLOSE)
    a = flatten_summary(rodent.experiment(team.document).run(900).summary())
    b = flatten_summary(rodent.experiment(document).run(1200, seed=seed, changes=CLOSE).summary())

    (lead := visitor(team.lead)).expect_refusals(404)
    page = lead.open(f"/runs/{first}/compare?with={uuid.uuid4()}")
    expect(page.get_by_role("alert")).to_be_visible()
    choices = section(page, "Runs of this experiment").get_by_role("link")
    expect(choices).to_have_text([f"Two rooms, seed {seed}"])
    review(page, "compare-choice")
    choices.click()

    assert len(cells(page, "Differences")) == 6
    press(page, "Show more (7 differences in all)")
    differences = {place: values for place, *values in cells(page, "Differences")}
    assert differences["seed"] == ["7", str(seed)]
    assert differences["document › stimuli › lamp › intensity"] == ["600", "30"]  # noqa: RUF001
    assert differences["interventions › step 300"] == ["none", "[doors gate false]"]  # noqa: RUF001
    names = page.locator("[data-measure]").evaluate_all("(r) => r.map((e) => e.dataset.measure)")
    assert sorted(names) == sorted(a | b)
    for name, (_, *shown) in zip(names, cells(page, "All measures"), strict=True):
        pair = a.get(name), b.get(name)
        change = None if None in pair else pair[1] - pair[0]
        assert list(map(number, shown)) == as_shown([*pair, change]), name
    expect(page.locator("[data-measure='food.first_exposure_step'] td").nth(1)).to_have_text(DASH)
    expect(page.get_by_role("group", name="Time since the start")).to_contain_text("120 s")
    review(page, "compare")
    page.get_by_label("Source to chart").select_option("food")
    expect(page.get_by_role("figure")).not_to_contain_text("Run B")


def test_a_long_run_of_many_events_and_an_empty_one_open(visitor, team):
    flicker = {step: {"stimuli": {"lamp": step % 100 == 0}} for step in range(50, 100_000, 50)}
    long = uploaded(team, run := rodent.experiment(team.document).run(100_000, changes=flicker))
    ok(team.save(bare := team.edited(stimuli=[])))
    empty = uploaded(team, rodent.experiment(bare).start().to_run())

    page = visitor(team.lead).open(f"/runs/{long}/results")
    expect(section(page, "Provenance")).to_contain_text("has not run it")
    expect(page.locator("image[href]")).to_have_count(2)
    assert len(cells(page, "Events")) == 15
    press(section(page, "Events"), str(-(-len(run.events) // 15)))
    expect(section(page, "Events").get_by_role("link").last).to_have_attribute(
        "href", f"/runs/{long}?step=99951"
    )

    page.goto(f"/runs/{empty}/results")
    assert figures(page, "Summary") == [0, 0, 0, None]
    expect(section(page, "Exposure")).to_contain_text("no source")
    assert not painted(page, "Heat map of the run").any()
