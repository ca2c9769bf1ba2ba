"""Read-outs are declared in set-up, and read on a run, on two runs and on a batch."""

import re

from playwright.sync_api import expect

import rodent
from tests.browser.test_results import DASH, as_shown, number
from tests.support.browser import HOSTILE, field, press, review
from tests.support.team import ok
from tests.support.watching import cells, choose


def add(page, title):
    press(page, "Add a read-out")
    page.get_by_role("menuitem", name=title, exact=True).click()


def select_east(page):
    page.get_by_role("link", name="Arena", exact=True).click()
    page.get_by_role("option", name="East room").click()


def rename(page, to):
    page.get_by_label("Id", exact=True).fill(to)
    page.keyboard.press("Enter")


def test_read_outs_are_declared_kept_right_and_read(visitor, team):
    page = visitor(team.lead).open(f"{team.experiment}/setup")
    definition = page.get_by_role("note", name="Definition")
    press(page, "Read-outs")
    add(page, "Time")
    expect(definition).to_contain_text("Seconds observed.")
    add(page, "Time")
    expect(field(page, "/readouts/1/label")).to_be_focused()
    page.keyboard.type(HOSTILE)
    choose(page, "Regions", "East room")
    page.keyboard.press("Escape")
    expect(definition).to_contain_text("Seconds with the animal's centre in east.")
    add(page, "Ratio")
    expect(definition).to_contain_text("time_1 / time_2")
    press(page, f"{HOSTILE} Time")
    rename(page, "time_1")
    expect(page.get_by_text("Another read-out has this id.")).to_be_visible()
    rename(page, "east_s")
    add(page, "Time near walls")
    add(page, "Visit sequence")
    field(page, "/simulation/bin_s").fill("0.1")
    press(page, "General")
    page.get_by_text("3,000 time bins").click()
    expect(field(page, "/simulation/bin_s")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("40")
    press(page, "sequence_1 Visit sequence")
    expect(definition).to_contain_text("Runs of three entries in a row")
    review(page, "readouts-setup")

    select_east(page)
    rename(page, "far")
    press(page, "Delete")
    lost = f"This also changed or removed {HOSTILE}, ratio_1 and sequence_1."
    expect(page.get_by_text(lost)).to_be_visible()
    page.keyboard.press("Control+z")
    with page.expect_response(lambda reply: reply.request.method == "PUT"):
        press(page, "Save")
    page.get_by_role("link", name="History").click()
    expect(page.get_by_text("Ratio of time_1, over east_s.")).to_be_visible()
    exp = rodent.experiment(ok(team.http.get(team.experiment))["document"])
    assert (exp.readouts["east_s"].regions, exp.simulation.bin_s) == (["far"], 40)

    summary = exp.run(seed=3).summary()
    page.goto(f"/runs/{(first := team.submit('runs', seed=3)['id'])}/results")
    names, values = zip(*cells(page, "Read-outs"), strict=True)
    assert list(map(number, values)) == as_shown(summary["readouts"].values())
    assert names[1].split("\n")[0] == f"{HOSTILE} (s)"
    assert [name.split("\n")[-1] for name in names] == list(summary["definitions"].values())
    page.get_by_label("Read-out to chart").select_option("east_s")
    spans, values = zip(*cells(page, "By time bin"), strict=True)
    assert list(map(number, values)) == as_shown(b["readouts"]["east_s"] for b in summary["bins"])
    assert spans[-1] == f"280{DASH}300"
    expect(page.get_by_role("figure", name="by time bin").locator("canvas")).to_be_visible()
    page.get_by_role("figure", name="by time bin").scroll_into_view_if_needed()
    review(page, "readouts-run")

    close = {"readouts.near_walls_1.within_cm": 4}
    batch = team.submit("batches", seeds={"count": 40}, variants={"usual": {}, "close": close})
    page.goto(f"/batches/{batch['id']}")
    choose(page, "Measure", "Read-outs \u203a near_walls_1 (s)")
    choose(page, "Time bin", "From 40 s")
    expect(definition).to_contain_text(re.compile("usual: .* 10 cm.*close: .* 4 cm"))
    expect(page.get_by_role("table", name="Runs")).to_contain_text("from 40 s")
    mean = exp.run_batch(range(1, 41)).to_dataframe()["readout.near_walls_1.from_40s"].mean()
    assert [number(cells(page, "Statistics")[0][3])] == as_shown([mean])
    review(page, "readouts-batch")

    opened = team.http.get(f"/batches/{batch['id']}/runs/4", params={"variant": "close"})
    page.goto(f"/runs/{first}/compare?with={team.finished('runs', ok(opened))['id']}")
    rows, other = cells(page, "Read-outs"), exp.run(seed=4).summary()["readouts"]["east_s"]
    ours = summary["readouts"]["east_s"]
    assert list(map(number, rows[1][1:3])) == as_shown([ours, other])
    assert number(rows[1][3]) == round(other - ours, 2)
    assert ("within 4 cm" in rows[3][0], rows[3][3]) == (True, DASH)
    page.get_by_label("Read-out to chart").select_option("near_walls_1")
    page.get_by_role("figure", name="by time bin").scroll_into_view_if_needed()
    review(page, "readouts-compare")

    page = visitor(team.add("researcher", ["arena"])).open(f"{team.experiment}/setup")
    press(page, "Read-outs")
    expect(field(page, "/simulation/bin_s")).to_be_disabled()
    select_east(page)
    id_field = page.get_by_label("Id", exact=True)
    expect(id_field).to_have_accessible_description(re.compile("simulation scope"))
