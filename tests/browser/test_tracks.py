"""Importing a real track, and reading it as a run."""

import re

import h5py
import pytest
from playwright.sync_api import expect

from tests.support.browser import HOSTILE, press, review
from tests.support.scene import drawn
from tests.support.tracks import walk_as_deeplabcut

NAME = f"{HOSTILE}.csv"


def choose(page, button, name, content):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def test_a_track_is_aligned_imported_replayed_and_compared(visitor, team):
    simulated, user = team.run_id, visitor(team.lead)
    user.expect_refusals(422)
    page = user.open(f"{team.experiment}/results")
    press(page, "Import a track")
    choose(page, "Choose a file", "rat.pkl", b"\x80\x04.")
    expect(page.get_by_role("alert")).to_contain_text("never loaded")

    choose(page, "Another file", NAME, walk_as_deeplabcut())
    expect(page.get_by_role("alert")).to_contain_text("no frame rate")
    submit = page.get_by_role("button", name="Import the track")
    expect(submit).to_be_disabled()
    page.get_by_label("Frame rate").fill("5")
    page.get_by_label("cm per pixel").fill("1")
    expect(page.get_by_role("alert")).to_contain_text("does not fit the arena")
    page.get_by_label("cm per pixel").fill("0.25")
    page.get_by_label("Body part").select_option("nose")
    path, coverage = page.locator("[data-track]"), page.get_by_role("group", name="Coverage")
    expect(path).to_have_attribute("d", re.compile(r"^M10,27.5 .* 30,27.5h0M40,27.5 .* 60,27.5h0$"))
    expect(coverage).to_contain_text("81.2% detected, 0% bridged, 18.8% missing")
    page.get_by_label("Bridge gaps").fill("5")
    expect(coverage).to_contain_text("18.8% bridged")
    page.get_by_label("Bridge gaps").fill("")

    # Corners begin around the path, which is no scale to import by.
    page.get_by_label("Align by").select_option("corners")
    expect(submit).to_have_attribute("aria-description", re.compile("Drag or type"))
    typed = {"Top left": (0, 10), "Top right": (400, 10), "Bottom right": (400, 410)}
    for corner, point in (typed | {"Bottom left": (0, 210)}).items():
        for axis, value in zip("xy", point, strict=True):
            page.get_by_label(f"{corner} {axis}").fill(str(value))
    top, left, right = (
        page.locator(f'[data-corner="{name}"]').bounding_box()
        for name in ("Top left", "Bottom left", "Bottom right")
    )
    middle = left["width"] / 2
    page.mouse.move(left["x"] + middle, left["y"] + middle)
    page.mouse.down()
    page.mouse.move(top["x"] + middle, right["y"] + middle, steps=3)
    page.mouse.up()
    assert float(page.get_by_label("Bottom left y").input_value()) == pytest.approx(410, abs=2)
    expect(submit).to_be_enabled()
    expect(coverage).to_contain_text("40 cm travelled")
    review(page, "track-import")

    submit.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Two rooms, {NAME}")
    expect(page.get_by_role("region", name="Summary")).to_contain_text("A real animal's track")
    expect(page.get_by_role("region", name="Provenance")).to_contain_text("Corners at (0, 10)")
    review(page, "track-results")
    press(page, "NWB")
    facts = {"animal's id": "rat7", "Species": "Rattus norvegicus", "Age in days": "90"}
    for label, text in (facts | {"Start of the session": "2025-03-14T09:30"}).items():
        page.get_by_label(label).fill(text)
    page.get_by_label("Sex").select_option("F")
    review(page, "track-nwb")
    with page.expect_download() as download:
        press(page, "Download")
    with h5py.File(download.value.path()) as file:
        assert file["general/subject/age"][()] == b"P90D"

    page.get_by_role("link", name="Replay").click()
    timeline = page.get_by_role("slider", name="Timeline")
    timeline.fill("30")
    expect(timeline).to_have_attribute("aria-valuetext", "6 s")
    scene = drawn(page, 30)
    assert scene["rat"]["position"] == pytest.approx([25, 0, 25], abs=0.3)
    assert (scene["rat"]["visible"], scene["trail"] > 0) == (True, True)
    timeline.fill("50")
    scene = drawn(page, 50)
    assert (scene["rat"]["visible"], scene["trail"]) == (False, 0)
    expect(page.get_by_text("The animal was not tracked here")).to_be_visible()
    expect(page.get_by_role("button", name="Continue live from here")).to_be_disabled()
    review(page, "track-gap")
    page.get_by_role("combobox", name="Overlay").click()
    with page.expect_response("**/fields") as reply:
        page.get_by_role("option", name="Odour").click()
    assert reply.value.json()["step"] == 99  # the row before is at 9.8 s, and a step is 0.1 s

    page.get_by_role("link", name="Compare").click()
    page.locator(f'a[href$="with={simulated}"]').click()
    expect(page.get_by_role("heading", name="A real run and a simulated one")).to_be_visible()
    review(page, "track-compare")
    page.goto(f"{team.project}/runs")
    expect(page.get_by_role("row").filter(has_text=NAME)).to_contain_text("Real animal")
    review(page, "track-list")
