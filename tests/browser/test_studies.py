"""From control tracks to a fit, a study and its report; and an assumed effect wherever it goes."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import rodent
from tests.support.browser import HOSTILE, field, press, review
from tests.support.team import ok
from tests.support.tracks import track_upload

WAIT_MS = 120_000
SLOWER = "run speed \N{MULTIPLICATION SIGN} 0.5, reached over 2 s, lasting"


def pick(page, within, label, option):
    within.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=re.compile(f"^{option}")).click()


def tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()


def assume_slower(page, within):
    pick(page, within, "Add a factor", "Run speed")
    within.get_by_role("textbox", name="Run speed").fill("0.5")
    within.get_by_label("Onset").fill("2")


def open_field_with_tracks(team):
    """Return the address of a short open field, with three simulated animals' tracks in it."""
    exp = rodent.experiment("open_field")
    exp.simulation.steps = 100
    made = ok(team.http.post(f"{team.project}/experiments", json={"document": exp.to_dict()}))
    address = f"/experiments/{made['id']}"
    for seed in range(3):
        exp.controller.parameters.run_speed = 20 + 4 * seed
        rows = exp.run(seed=seed, steps=600).to_dataframe()
        text = rows[["time", "x", "z"]].rename(columns={"z": "y"}).to_csv(index=False)
        upload = track_upload(text.encode(), f"rat{seed}.csv", fps=None, cm_per_pixel=1)
        ok(team.http.post(f"{address}/tracks", **upload))
    return address


def test_tracks_lead_to_a_fit_a_study_and_its_report(visitor, team, deployment):
    experiment = open_field_with_tracks(team)
    team.submit("runs", steps=20)  # no track, so the fit is not offered it
    page = visitor(team.lead).open(f"{experiment}/studies")
    expect(page.get_by_text("No studies yet")).to_be_visible()
    press(page, "New fit")
    expect(page.get_by_role("button", name="Queue the fit")).to_be_disabled()
    page.get_by_label("Fit to all").check()
    review(page, "fit-new")
    press(page, "Queue the fit")
    measures = page.get_by_role("table", name="Measures of the fit")
    expect(measures).to_be_visible(timeout=WAIT_MS)
    fit = page.url
    report = ok(team.http.get(f"/fits/{fit.split('/')[-1]}/result"))["report"]
    missed = sum(one["missed"] for one in report["measures"])
    expect(measures.get_by_text("Missed")).to_have_count(missed)
    expect(measures).not_to_contain_text("_")  # each measure has a name in words
    review(page, "fit")

    press(page, "Use in the draft")
    tab(page, "Set-up")
    press(page, "Behaviour")
    expect(page.get_by_text("Fitted to 3 tracks")).to_be_visible()
    field(page, "/controller/parameters/wall_following").fill("-2.5")
    expect(page.get_by_role("alert").filter(has_text="no longer holds")).to_contain_text("wall")
    review(page, "fit-edited")
    press(page, "Go back to the fitted values")
    press(page, "Save")
    expect(page.get_by_text("Saved as version 2")).to_be_visible()
    assert rodent.experiment(ok(team.http.get(experiment))["document"]).fit_report().size

    tab(page, "Studies")
    press(page, "New study")
    page.get_by_label("Name of the study").fill(HOSTILE)
    for readout in ("Distance", "Latency"):
        page.get_by_role("combobox", name="Read-outs of interest").fill(readout)
        page.get_by_role("option", name=readout).click()
    page.keyboard.press("Escape")
    treated = page.get_by_role("group", name="Group 2")
    pick(page, treated, "Treatment", "Medicine")
    assume_slower(page, treated)
    page.get_by_label("Pool").fill("400")
    queue = page.get_by_role("button", name="Queue the study")
    expect(page.get_by_role("alert").filter(has_text="at least 20 times")).to_be_visible()
    expect(queue).to_be_disabled()
    page.get_by_label("Group sizes to try").fill("3, 5, 10, 20")
    page.reload()
    expect(page.get_by_text("simulates 800 animals")).to_be_visible()
    review(page, "study-new")
    treated.get_by_label("Onset").fill("soon")
    queue.click()
    expect(treated.get_by_label("Onset")).to_be_focused()
    treated.get_by_label("Onset").fill("2")
    queue.click()

    effects = page.get_by_role("table", name="Effects")
    expect(effects).to_be_visible(timeout=WAIT_MS)
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    assumed = page.get_by_role("region", name="What this assumes")
    expect(assumed).to_contain_text("not a prediction: run_speed x 0.5, reached over 2 s")
    study = f"/studies/{page.url.split('/')[-1]}"
    result = rodent.StudyResult.from_dict(ok(team.http.get(f"{study}/result")))
    wanted = result.effects().query("sample == 'pool'").difference.iloc[0]
    shown = effects.locator("[data-readout=distance_cm] td").first.inner_text().split()[0]
    assert wanted < 0
    assert float(shown) == pytest.approx(wanted, abs=0.5)
    pick(page, page, "Read-out", "Latency")
    censored = int(result.to_dataframe().censored.sum())
    assert censored > 0
    expect(page.locator("[role=img] [data-censored]")).to_have_count(censored)
    review(page, "study")
    for item, holds in (("The report", "Methods"), ("Animals needed", "animals_needed")):
        press(page, "Download")
        with page.expect_download() as download:
            page.get_by_role("menuitem", name=item).click()
        assert holds in download.value.path().read_text()
    assert pd.read_csv(download.value.path()).assumed_effect.all()

    press(page, "Use this design")
    expect(treated.get_by_role("textbox", name="Run speed")).to_have_value("0.5")
    with deployment.sql() as db, db.transaction():
        db.execute("lock table turns in exclusive mode")  # no worker takes a job meanwhile
        queue.click()
        expect(page.get_by_text("0 of 800 simulated animals")).to_be_visible()
        again = ok(team.http.get(f"/studies/{page.url.split('/')[-1]}"))
        assert again["design"] == ok(team.http.get(study))["design"]
        press(page, "Cancel the study")
        press(page, "Stop the study")
    expect(page.get_by_text("This study was cancelled")).to_be_visible()

    page.goto(fit)
    press(page, "Save as a new experiment")
    press(page, "Save the experiment")
    expect(page.get_by_role("heading", level=1)).to_have_text("Open field (fitted)")
    copy = ok(team.http.get(f"/experiments/{page.url.split('/')[-2]}"))
    assert copy["document"]["controller"]["fit"] == report

    page = visitor(team.add("observer")).open(f"{team.project}/studies")
    expect(page.get_by_role("table", name="Studies").locator("tbody tr")).to_have_count(2)
    review(page, "study-lists")
    page.get_by_role("link", name="Fit to 3 tracks").click()
    taking = page.get_by_role("button", name="Use in the draft")
    expect(taking).to_have_attribute("aria-description", re.compile("observer"))


def test_an_effect_from_set_up_is_called_an_assumption_wherever_it_acts(visitor, team):
    plain = team.run_id
    page = visitor(team.lead).open(f"{team.experiment}/setup")
    press(page, "Treatment")
    pick(page, page, "Condition", "Medicine")
    assume_slower(page, page)
    review(page, "effect")
    press(page, "Save")
    expect(page.get_by_text("Saved as version 2")).to_be_visible()
    tab(page, "History")
    expect(page.get_by_role("table", name="Differences")).to_contain_text(SLOWER)
    tab(page, "Live")
    press(page, "Start")
    expect(page.get_by_text("Assumed effect")).to_be_visible()

    page = page.context.new_page()
    page.goto(f"/runs/{team.submit('runs', steps=20)['id']}/compare?with={plain}")
    expect(page.get_by_role("note")).to_contain_text(f"not a predictionRun A: {SLOWER}.")
    expect(page.get_by_role("note")).not_to_contain_text("Run B")
    tab(page, "Results")
    expect(page.get_by_role("note")).to_contain_text(f"Assumed: {SLOWER}.")
    review(page, "effect-run")
    variants = {"dosed": {}, "sham": {"treatment.condition": "placebo"}}
    page.goto(f"/batches/{team.submit('batches', seeds=[1, 2], steps=20, variants=variants)['id']}")
    expect(page.get_by_role("note")).to_contain_text(f"dosed: {SLOWER}.")
    expect(page.get_by_role("note")).not_to_contain_text("sham")
