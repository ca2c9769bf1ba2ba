"""Queuing batches and runs, watching them, and reading a batch's results."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import rodent
from tests.support.browser import HOSTILE, field, press, review
from tests.support.team import ok

SEEDS, STEPS = range(5, 45), 200
DIM = {"stimuli.lamp.intensity": 50, "doors.gate.open": False}


def pick(page, within, label, option, search=None):
    box = within.get_by_role("combobox", name=label, exact=True)
    box.click()
    if search:
        box.fill(search)
    page.get_by_role("option", name=option).click()


def shown(value):
    if pd.isna(value):
        return "\N{EN DASH}"
    return f"{value:,.2f}".rstrip("0").rstrip(".") if value >= 1 else f"{value:.3g}"


def expect_statistics(page, tables, measure):
    rows = page.get_by_role("table", name="Statistics").locator("tbody tr")
    for row, table in enumerate(tables):
        n, *statistics = table[measure].describe()
        expected = [shown(value) for value in (n, len(table) - n, *statistics)]
        expect(rows.nth(row).get_by_role("cell")).to_have_text(expected)


def test_a_batch_shows_progress_and_then_what_python_finds(visitor, team, deployment):
    lead = visitor(team.lead)
    lead.expect_refusals(404, 422)
    page = lead.open(f"{team.experiment}/results")
    press(page, "New batch")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Number of seeds").fill(str(len(SEEDS)))
    dialog.get_by_label("First seed").fill(str(SEEDS[0]))
    dialog.get_by_label("Length in steps").fill(str(STEPS))
    press(dialog, "Add a variant")
    variant = dialog.get_by_role("group", name="Variant 2")
    variant.get_by_label("Name").fill(HOSTILE)
    press(dialog, "Queue the batch")
    expect(dialog.get_by_role("alert")).to_contain_text(f"{HOSTILE}”: Use letters")
    variant.get_by_label("Name").fill("dim")
    pick(page, variant, "Change a value", "stimuli.lamp.intensity", "lamp inten")
    expect(variant).to_contain_text("In the experiment: 600")
    variant.get_by_role("textbox", name="Intensity").fill("50")
    pick(page, variant, "Change a value", "doors.gate.open", "door open")
    pick(page, variant, re.compile("^Doors . gate . Open$"), "No")
    pick(page, variant, "Change a value", "rat.start", "rat start")
    variant.get_by_role("textbox", name="Start").fill("500, 50")
    press(dialog, "Queue the batch")
    expect(dialog.get_by_role("alert")).to_contain_text("Variant 'dim'")
    review(page, "new-batch")
    variant.get_by_role("button", name="Start as it is").click()

    with deployment.sql() as db, db.transaction():
        db.execute("lock table turns in exclusive mode")  # no worker takes a job meanwhile
        with page.expect_request(f"**{team.experiment}/batches") as sent:
            press(dialog, "Queue the batch")
        assert sent.value.headers["idempotency-key"]
        assert sent.value.post_data_json["variants"] == {"control": {}, "dim": DIM}
        expect(page.get_by_text("0 of 80 runs done")).to_be_visible()

    control, dim = rodent.experiment(team.document), rodent.experiment(team.document)
    dim.stimuli["lamp"].intensity = 50
    dim.doors["gate"].open = False
    with pytest.warns(rodent.RodentWarning, match="cannot be reached"):
        tables = [one.run_batch(SEEDS, STEPS, workers=1).to_dataframe() for one in (control, dim)]
    expect(page.get_by_role("alert")).to_contain_text("Variant 'dim': Region 'east'")
    expect_statistics(page, tables, "distance_cm")
    expect(page.get_by_role("table", name="Variants")).to_contain_text("intensity: 50")
    review(page, "batch-results")
    press(page, "Download")
    with page.expect_download() as saved:
        page.get_by_role("menuitem", name="as Parquet").click()
    found = pd.read_parquet(saved.value.path()).drop(columns="variant")
    pd.testing.assert_frame_equal(found, pd.concat(tables, ignore_index=True), check_exact=True)

    measure = "east.first_entry_s"
    pick(page, page, "Measure", "East room", "first entry")
    expect_statistics(page, tables, measure)
    expect(page.get_by_role("img", name="dim: It never happened")).to_be_visible()
    runs = page.get_by_role("table", name="Runs")
    runs.get_by_role("button", name="First entry").click()
    latest = tables[0].loc[tables[0][measure].idxmax()]
    top = runs.locator("tbody tr").first
    cells = ["control", str(latest.seed), shown(latest[measure]), "Open"]
    expect(top.get_by_role("cell")).to_have_text(cells)
    press(page, "8")
    expect(top).to_contain_text("Never")

    by_seed = page.get_by_role("form", name="Open a run by its seed")
    by_seed.get_by_label("Seed").fill("4")
    press(by_seed, "Open")
    expect(by_seed.get_by_role("alert")).to_be_visible()
    top.get_by_role("button").click()
    expect(page.get_by_role("heading", name="Two rooms, dim, seed 35")).to_be_visible()
    opened = team.finished("runs", {"id": page.url.rsplit("/", 1)[1]})
    assert opened["summary"]["distance_cm"] == tables[1].set_index("seed").distance_cm[35]


def test_a_batch_is_watched_across_a_broken_stream_and_cancelled(visitor, team):
    researcher = visitor(team.add("researcher", ["light"]))
    researcher.expect_refusals(0)
    page = researcher.open(f"{team.experiment}/results")
    page.route("**/events", lambda route: route.abort(), times=1)
    press(page, "New batch")
    expect(page.get_by_role("combobox", name="Start")).to_be_disabled()
    page.get_by_role("combobox", name="Change a value").fill("gate open")
    expect(page.get_by_role("option")).to_contain_text("This takes the arena scope")
    page.get_by_label("Number of seeds").fill("200000")
    page.get_by_label("Length in steps").fill("30000")
    press(page, "Queue the batch")
    expect(page.get_by_text(re.compile(r"^[1-9][\d,]* of 200,000 runs done"))).to_be_visible()
    review(page, "batch-running")
    press(page, "Cancel the batch")
    press(page, "Stop the batch")
    expect(page.get_by_text("This batch was cancelled")).to_be_visible()
    page.get_by_role("link", name="Two rooms").click()
    expect(page.get_by_role("table", name="Batches")).to_contain_text("Cancelled")
    review(page, "experiment-results")


def test_a_run_takes_the_saved_version_a_model_and_a_long_seed(visitor, team):
    assert team.model_id
    page = visitor(team.lead).open(f"{team.experiment}/setup")
    field(page, "/name").fill("Not saved")
    page.get_by_role("link", name="Results").click()
    press(page, "New run")
    dialog, seed = page.get_by_role("dialog"), 2**63 - 1
    expect(dialog).to_contain_text("Your unsaved edits will not be in it")
    dialog.get_by_label("Seed", exact=True).fill(str(seed))
    dialog.get_by_label("Length in steps").fill("20")
    pick(page, dialog, "Start", "Random")
    pick(page, dialog, "Controller", "Circler")
    review(page, "new-run")
    press(dialog, "Queue the run")
    expect(page.get_by_role("heading", name=f"Two rooms, seed {seed}")).to_be_visible()
    run = ok(team.http.get(f"/runs/{page.url.rsplit('/', 1)[1]}"))
    assert (run["version"], run["seed"], run["steps"], run["start"]) == (1, seed, 20, "random")
    assert run["changes"] == {"0": [{"controller": {"model": {"name": "Circler", "version": 1}}}]}
