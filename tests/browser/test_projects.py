"""Projects: starting one, its lists, its members, and what each role may do there."""

import re

from playwright.sync_api import expect

from tests.support.browser import HOSTILE, review
from tests.support.team import TWO_ROOMS, Person, Team, ok


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def go_to(page, tab):
    page.get_by_role("navigation", name="Parts of the project").get_by_text(tab).click()


def row(page, text):
    return page.get_by_role("row").filter(has_text=text)


def submit(page, action, typed=None):
    dialog = page.get_by_role("dialog")
    if typed:
        dialog.get_by_role("textbox").first.fill(typed)
    press(dialog, action)
    expect(dialog).to_have_count(0)


def expect_refused(within, name, reason):
    button = within.get_by_role("button", name=name, exact=True)
    expect(button).to_be_disabled()
    expect(button).to_have_accessible_description(re.compile(reason))


def opened_document(page, person, part):
    page.wait_for_url(f"**/experiments/*/{part}")
    return ok(person.http.get(f"/experiments/{page.url.split('/')[-2]}"))["document"]


def test_projects_start_from_a_blank_floor_or_a_template(visitor, deployment):
    person = Person(deployment)
    page = visitor(person).open("/")
    expect(page.get_by_text("Welcome to Rodent Lab")).to_be_visible()
    review(page, "projects-empty")

    press(page, "New project")
    page.get_by_label("Name").fill(HOSTILE)
    page.get_by_label("Width").fill("0")
    press(page, "Create the project")
    expect(page.get_by_role("alert")).to_contain_text("This floor cannot be used")
    assert ok(person.http.get("/projects"))["items"] == []
    page.get_by_label("Width").fill("120")
    press(page, "Create the project")
    document = opened_document(page, person, "arena")
    assert (document["arena"]["width"], document["arena"]["depth"]) == (120, 100)
    assert document["rat"]["start"] == [30, 50]

    page.get_by_role("link", name="Rodent Lab").click()
    press(page, "New project")
    first = ok(person.http.get("/templates"))["items"][0]
    page.get_by_label("Name").fill("Anxiety pilot")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("radio", name=first["title"])).to_be_checked()
    review(page, "project-new")
    press(page, "Create the project")
    expect(row(page, first["title"])).to_be_visible()
    page.get_by_role("link", name="Rodent Lab").click()
    expect(page.get_by_role("link", name="Anxiety pilot")).to_contain_text("Lead")
    expect(page.get_by_role("link", name=HOSTILE)).to_be_visible()
    review(page, "projects")


def test_a_lead_imports_renames_copies_and_deletes(visitor, team, tmp_path):
    lead = visitor(team.lead)
    page = lead.open(team.project)
    press(page, "New experiment")
    page.get_by_role("radio", name="Import a file").click()
    text, file = TWO_ROOMS.read_text().replace("Two rooms", "Två rum"), tmp_path / "rooms.json"
    file.write_text(text.replace('"seed": 7', '"seed": "seven"'))
    page.locator("input[type=file]").set_input_files(file)
    press(page, "Create the experiment")
    expect(page.get_by_role("list", name="Errors in the file")).to_contain_text("Line 4:")
    review(page, "experiment-new")
    file.write_text(text, encoding="utf-16")
    page.locator("input[type=file]").set_input_files(file)
    press(page, "Create the experiment")
    assert opened_document(page, team.lead, "setup") == team.edited(name="Två rum")

    page.go_back()
    press(row(page, "Två rum"), "Rename")
    submit(page, "Rename the experiment", HOSTILE)
    press(row(page, "Two rooms"), "Duplicate")
    submit(page, "Make the copy")
    expect(row(page, "Two rooms (copy)")).to_be_visible()
    review(page, "experiments")
    press(row(page, HOSTILE), "Delete")
    submit(page, "Delete the experiment", HOSTILE)
    expect(row(page, HOSTILE)).to_have_count(0)

    go_to(page, "Settings")
    expect(page.get_by_text("2 of 1,000")).to_be_visible()
    press(page, "Rename")
    submit(page, "Rename the project", "Main study")
    expect(page.get_by_role("heading", name="Main study")).to_be_visible()
    review(page, "project-settings")
    press(page, "Delete")
    submit(page, "Delete the project", "Main study")
    expect(page.get_by_text("Welcome to Rodent Lab")).to_be_visible()

    lead.expect_refusals(404, 422)
    for path in (team.project, Team(team.deployment).project, team.project[:-5]):
        page.goto(path)
        expect(page.get_by_text("This is not one of your projects")).to_be_visible()
    review(page, "project-not-found")


def test_members_are_added_changed_and_removed_and_the_trail_tells_it(visitor, team):
    lead = visitor(team.lead)
    page, email = lead.open(f"{team.project}/members"), "invited@lab.example"
    press(page, "Add a member")
    page.get_by_label("Email address").fill(email)
    for scope in ("Arena", "Simulation", "Rodent", "Odour", "Treatment"):
        page.get_by_role("checkbox", name=scope).uncheck()
    review(page, "member-new")
    submit(page, "Add the member")
    expect(row(page, email)).to_contain_text(re.compile("the light and sound scopes.*Invited"))
    review(page, "members")
    press(row(page, email), "Change access")
    page.get_by_role("radio", name="Observer").check()
    submit(page, "Save the access")
    press(row(page, email), "Remove")
    submit(page, "Remove the member")

    lead.expect_refusals(409)
    press(page, "Leave")
    press(page, "Leave the project")
    expect(page.get_by_role("alert")).to_contain_text("would have no lead")
    press(page, "Cancel")
    go_to(page, "Audit trail")
    told = [
        f"Removed {email}.",
        f"Made {email} an observer.",
        f"Added {email} as a researcher with the light and sound scopes.",
        "Saved version 1 of “Two rooms”.",
    ]
    expect(page.get_by_role("cell")).to_contain_text(told)
    review(page, "audit")


def test_work_is_watched_stopped_and_deleted_as_far_as_each_role_allows(visitor, team):
    observer, researcher = team.add("observer"), team.add("researcher", ["light"])
    run, batch = team.run_id, team.batch_id
    page = visitor(observer).open(team.project)
    for name in ("New experiment", "Rename", "Duplicate"):
        expect_refused(page, name, "You are an observer")
    go_to(page, "Runs")
    expect(page.get_by_role("link", name="Two rooms, seed 7")).to_have_attribute(
        "href", f"/runs/{run}"
    )
    expect_refused(page, "Delete", "Only a lead")
    review(page, "runs")
    go_to(page, "Settings")
    for name in ("Rename", "Delete"):
        expect_refused(page, name, "Only a lead")
    go_to(page, "Members")
    expect_refused(page, "Add a member", "Only a lead")
    expect_refused(row(page, researcher.email), "Remove", "Only a lead")
    press(page, "Leave")
    submit(page, "Leave the project")
    expect(page.get_by_text("Welcome to Rodent Lab")).to_be_visible()

    page = visitor(researcher).open(team.project)
    expect_refused(page, "New experiment", "This takes the arena")
    expect(page.get_by_role("button", name="Duplicate")).to_be_enabled()
    long = {"seeds": {"count": 20_000}, "steps": 20_000}
    batches = f"{team.experiment}/batches"
    leads, own = (ok(who.http.post(batches, json=long)) for who in (team.lead, researcher))
    try:
        go_to(page, "Batches")
        expect_refused(row(page, team.lead.email), "Cancel the batch", "whoever submitted it")
        press(row(page, researcher.email), "Cancel the batch")
        submit(page, "Stop the batch")
        expect(row(page, researcher.email)).to_contain_text("Cancelled")
    finally:
        for made in (leads, own):
            ok(team.http.post(f"/batches/{made['id']}/cancel"))
    expect(row(page, "Cancelled")).to_have_count(2)  # the list follows by itself
    review(page, "batches")

    page = visitor(team.lead).open(f"{team.project}/batches")
    press(row(page, "2 of 2 runs"), "Delete")
    submit(page, "Delete the batch")
    assert team.http.get(f"/batches/{batch}").status_code == 404
    go_to(page, "Runs")
    press(row(page, "seed 7"), "Delete")
    submit(page, "Delete the run")
    expect(page.get_by_text("No runs yet")).to_be_visible()
