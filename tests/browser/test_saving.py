"""Edits survive conflicts, ended sign-ins and closed tabs."""

import json
from contextlib import suppress

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import expect

from tests.support.browser import HOSTILE, field, press, review
from tests.support.team import PASSWORD, Team, ok, signed_up


def save(page):
    press(page, "Save")


def choose(page, item):
    page.get_by_role("button", name="More ways to save").click()
    page.get_by_role("menuitem", name=item).click()


def stored(team, version):
    return ok(team.http.get(f"{team.experiment}/versions/{version}"))["document"]


def test_two_tabs_conflict_and_lose_nothing(visitor, team):
    document = team.edited()
    document["simulation"]["seed"] = 2**63 - 1
    ok(team.save(document))
    user = visitor(team.lead)
    user.expect_refusals(412)
    first, second = (user.open(f"{team.experiment}/setup") for _ in range(2))
    for page, name in ((first, "First"), (second, HOSTILE)):
        field(page, "/name").fill(name)
    field(first, "/notes").fill("From the first tab")
    field(second, "/simulation/steps").fill("1234")
    save(first)
    expect(first.get_by_text("Saved as version 3")).to_be_visible()

    save(second)
    expect(second.get_by_role("radio", name=f"Mine: {HOSTILE}")).to_be_checked()
    expect(second.get_by_role("radio")).to_have_count(2)
    review(second, "conflict")
    second.get_by_role("button", name="Combine and save").click()
    expect(second.get_by_text("Saved as version 4")).to_be_visible()
    document["notes"] = "From the first tab"
    assert stored(team, 3) == document | {"name": "First"}
    document["simulation"]["steps"] = 1234
    assert stored(team, 4) == document | {"name": HOSTILE}

    field(first, "/notes").fill("Kept apart")
    save(first)
    first.get_by_role("button", name="save yours as a new experiment").click()
    first.get_by_role("button", name="Save the experiment").click()
    expect(first.get_by_role("heading", name="First (copy)")).to_be_visible()
    expect(field(first, "/notes")).to_have_value("Kept apart")

    second.get_by_role("link", name="History").click()
    rows = second.get_by_role("table", name="Differences").get_by_role("row")
    expect(rows).to_contain_text([f"First{HOSTILE}", "steps30001234"])
    review(second, "history")
    second.get_by_role("button", name="Version 2").click()
    second.get_by_role("button", name="Restore").click()
    expect(second.get_by_text("Version 2 is restored, as version 5")).to_be_visible()
    assert stored(team, 5) == stored(team, 2) | {"name": HOSTILE}

    second.get_by_role("link", name="Set-up").click()
    expect(field(second, "/simulation/steps")).to_have_value("3000")
    field(second, "/notes").fill("Overtaken, and then discarded")
    ok(team.save(stored(team, 5) | {"name": ""}, version=5))
    second.get_by_role("link", name="Projects").last.click()
    second.go_back()
    choose(second, "Discard the edits")
    second.get_by_role("link", name="History").click()
    second.get_by_role("button", name="Version 3").click()
    expect(second.get_by_role("heading", name="Version 3")).to_be_visible()
    press(second, "Restore")
    expect(second.get_by_text("Version 3 is restored, as version 7")).to_be_visible()

    second.goto(team.project)
    row = second.get_by_role("row").filter(has=second.get_by_role("link", name="Unnamed"))
    press(row, "Delete")
    press(second, "Delete the experiment")
    expect(second.get_by_role("dialog")).to_be_hidden()
    assert team.http.get(team.experiment).status_code == 404


def close_as_a_user_would(page):
    """`page.close()` alone is a crash. A user stays if the browser warns, and then tries again."""
    page.on("dialog", lambda dialog: dialog.dismiss())
    for _ in range(40):
        page.close(run_before_unload=True)
        with suppress(PlaywrightError):
            page.wait_for_event("close", timeout=500)
        if page.is_closed():
            return
    raise AssertionError("The page never let itself be closed.")


def test_edits_outlive_a_reload_a_closed_tab_and_an_ended_sign_in(visitor, deployment):
    team = Team(deployment, signed_up(deployment))
    user = visitor(team.lead)
    user.expect_refusals(401)
    page = user.open(f"{team.experiment}/setup")
    page.on("dialog", leave := lambda dialog: dialog.accept())
    field(page, "/name").fill("Not saved yet")
    expect(page.get_by_role("status").filter(has_text="No problems")).to_have_attribute(
        "aria-busy", "false"
    )
    page.reload()
    expect(field(page, "/name")).to_have_value("Not saved yet")
    field(page, "/notes").fill("Typed just before closing")
    page.remove_listener("dialog", leave)
    close_as_a_user_would(page)

    page = user.open(f"{team.experiment}/setup")
    expect(page.get_by_role("complementary", name="Unsaved edits")).to_be_visible()
    review(page, "kept-edits")
    page.get_by_role("button", name="Continue them here").click()
    expect(field(page, "/notes")).to_have_value("Typed just before closing")
    expect(page.get_by_role("status").filter(has_text="No problems")).to_be_visible()

    user.context.clear_cookies()
    save(page)
    dialog = page.get_by_role("dialog", name="Sign in again")
    dialog.get_by_label("Password").first.fill(PASSWORD)
    dialog.get_by_role("button", name="Sign in", exact=True).click()
    expect(dialog).to_be_hidden()
    save(page)
    expect(page.get_by_text("Saved as version 2")).to_be_visible()
    assert stored(team, 2) == team.edited(name="Not saved yet", notes="Typed just before closing")
    page.reload()
    expect(page.get_by_text("Version 2", exact=True)).to_be_visible()
    expect(page.get_by_role("complementary", name="Unsaved edits")).to_be_hidden()


def test_a_faulty_file_is_imported_as_text_mended_and_exported(visitor, team, two_rooms, tmp_path):
    two_rooms["arena"]["walls"][0]["thicknes"] = 3
    del two_rooms["arena"]["walls"][0]["thickness"]
    text = json.dumps(two_rooms, indent=1)
    (file := tmp_path / "study.json").write_text(text, "utf-16", newline="\r\n")
    line = 1 + text[: text.index('thicknes"')].count("\n")
    page = visitor(team.lead).open(f"{team.experiment}/setup")
    with page.expect_file_chooser() as chooser:
        choose(page, "Import a JSON file")
    chooser.value.set_files(file)
    page.get_by_role("button", name=f"Line {line}").click()
    expect(page.locator(".cm-activeLine")).to_contain_text('"thicknes": 3')
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_disabled()
    review(page, "json")
    page.get_by_role("button", name="Repair", exact=True).click()
    expect(page.get_by_text("No problems")).to_be_visible()
    expect(page.locator("[data-kind=wall][data-id=divider]").first).to_be_attached()

    with page.expect_download() as exported:
        choose(page, "Export as JSON")
    expected = team.edited()
    expected["arena"]["walls"][0]["thickness"] = 3
    assert json.loads(exported.value.path().read_text()) == expected

    page.get_by_role("textbox", name="The experiment as JSON").press("Control+Home")
    page.keyboard.type("?")
    expect(page.get_by_text("1 error")).to_be_visible()
    page.keyboard.press("Control+z")
    expect(page.get_by_text("No problems")).to_be_visible()
    page.keyboard.press("Control+s")
    expect(page.get_by_text("Saved as version 2")).to_be_visible()
    assert stored(team, 2) == expected
