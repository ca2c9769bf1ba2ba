"""Uploading models, and looking through their versions."""

import json
import math

from playwright.sync_api import expect

from tests.support.browser import HOSTILE, TABLET, review
from tests.support.team import model_upload, ok

SOUND_MODEL = model_upload()["files"]["onnx"]


def choose(page, label, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("dialog").get_by_label(label).click()
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})


def test_an_upload_shows_the_verdict_and_can_be_fetched_and_deleted(visitor, team):
    lead = visitor(team.lead)
    lead.expect_refusals(422)
    page = lead.open(f"{team.project}/models")
    expect(page.get_by_text("No models yet")).to_be_visible()
    page.get_by_role("button", name="Upload a model").click()
    dialog, name = page.get_by_role("dialog"), f'{HOSTILE} "\\'
    choose(page, "ONNX file", "circler.onnx", b"not a model")
    expect(dialog.get_by_label("Name")).to_have_value("circler")
    dialog.get_by_label("Name").fill(name)
    dialog.get_by_label("Notes").fill(HOSTILE)
    dialog.get_by_label("Step length").fill("0.05")
    dialog.get_by_role("button", name="Check and upload").click()
    expect(dialog.get_by_role("alert")).to_contain_text("The check refused this model")
    review(page, "model-refused")
    choose(page, "ONNX file", "circler.onnx", SOUND_MODEL)
    choose(page, "Weights", "weights.npz", b"arrays")
    dialog.get_by_role("button", name="Check and upload").click()
    for fact in ("passed", "31 observations", "Continuous", f"{len(SOUND_MODEL)} bytes", "0.05 s"):
        expect(dialog).to_contain_text(fact)
    review(page, "model-passed")
    dialog.get_by_role("button", name="Done").click()

    page.get_by_role("link", name=HOSTILE).click()
    expect(page.get_by_text("there is no curve to draw")).to_be_visible()
    expect(page.get_by_text(HOSTILE, exact=True)).to_be_visible()
    for link, content in {"the ONNX file": SOUND_MODEL, "the weights": b"arrays"}.items():
        with page.expect_download() as saved:
            page.get_by_role("link", name=f"Download {link}").click()
        assert saved.value.path().read_bytes() == content
    page.get_by_role("button", name="Delete", exact=True).click()
    dialog.get_by_role("textbox").fill("Another")
    dialog.get_by_role("button", name="Delete the model").click()
    expect(dialog.get_by_role("alert")).to_contain_text("not the model's name")
    dialog.get_by_role("textbox").fill(name)
    dialog.get_by_role("button", name="Delete the model").click()
    expect(page.get_by_text("No models yet")).to_be_visible()


def test_versions_are_compared_and_run_and_only_a_lead_deletes_one(visitor, team):
    for pace, spacing in ((300, 10), (120, 7)):
        curve = [[at, 5 - 6 * math.exp(-at / pace)] for at in range(0, 1000, spacing)]
        form = model_upload()
        training = {"episodes": 1000, "steps": 200_000, "curve": curve}
        form["data"]["about"] = json.dumps({"training": training})
        model = ok(team.http.post(f"{team.project}/models", **form))["model_id"]

    page = visitor(team.add("observer")).open(f"/models/{model}")
    chart = page.get_by_role("figure", name="Mean reward by episode")
    expect(chart.locator("th")).to_have_text(["Episode", "Version 2", "Version 1"])
    for button in ("Upload a version", "Delete", "Delete version 2"):
        expect(page.get_by_role("button", name=button, exact=True)).to_be_disabled()
    review(page, "model")
    page.set_viewport_size(TABLET)
    page.wait_for_function("() => document.querySelector('canvas').clientWidth < innerWidth")
    page.get_by_role("combobox", name="Versions to compare").click()
    page.get_by_role("option", name="Version 2").click()
    expect(chart.locator("th")).to_have_text(["Episode", "Version 1"])

    code = page.get_by_role("group", name="Use it from Python").locator("pre").inner_text()
    exec(code.replace("TOKEN", team.lead.token), made := {})
    made["client"].connection.http.close()
    assert made["run"].provenance["controller"]["version"] == 2

    page = visitor(team.lead).open(f"/models/{model}")
    page.get_by_role("button", name="Delete version 2").click()
    page.get_by_role("button", name="Delete the version").click()
    expect(page.get_by_role("button", name="Delete version 1")).to_be_visible()
    assert ok(team.http.get(f"/models/{model}"))["newest_version"] == 1
