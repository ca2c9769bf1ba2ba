"""Validation while drawing."""

import json

from playwright.sync_api import expect

from tests.support.browser import HOSTILE, drag, field, press, review
from tests.support.team import PASSWORD, Person, ok, own_source


def test_a_new_user_draws_two_rooms_and_repairs_the_sealed_wall(visitor, deployment):
    email = "newcomer@lab.example"
    page = visitor(extra_http_headers=own_source()).open("/")
    page.get_by_role("link", name="Create an account").click()
    expect(page.get_by_role("button", name="Send the link")).to_be_visible()
    page.get_by_label("Email").fill(email)
    press(page, "Send the link")
    page.goto(f"/account#confirm={deployment.mailed_token(email, 'confirm')}")
    page.get_by_label("Password").first.fill(PASSWORD)
    press(page, "Create the account")
    page.get_by_role("button", name="New project").first.click()
    page.get_by_role("textbox", name="Name").fill("Two rooms")
    page.get_by_role("radio", name="Blank floor").click()
    press(page, "Create the project")

    for tool, start, end in [
        ("Rectangle", (0, 0), (50, 100)),
        ("Rectangle", (50, 0), (100, 100)),
        ("Wall", (50, 0), (50, 100)),
    ]:
        press(page, tool)
        drag(page, start, end)
    problems, doors = page.get_by_role("list", name="Problems"), page.locator("[data-kind=door]")
    shading = page.locator("[data-mark=unreachable]")
    expect(problems.get_by_role("listitem")).to_have_count(1)
    expect(problems.get_by_role("img", name="warning")).to_be_visible()
    expect(shading).to_be_visible()
    review(page, "sealed-room")

    press(page, "Preview")
    expect(page.locator("[data-preview] [data-mark=mended]")).to_have_count(1)
    expect(page.get_by_text("It clears 1 problem.")).to_be_visible()
    expect(shading).to_have_count(0)
    review(page, "repair-preview")
    press(page, "Apply the repair")
    expect(page.get_by_text("No problems")).to_be_visible()
    expect(doors).to_have_count(1)
    press(page, "Undo")
    expect(doors).to_have_count(0)
    expect(page.get_by_text("1 warning")).to_be_visible()
    page.keyboard.press("Control+Shift+z")
    expect(doors).to_have_count(1)
    press(page, "Save")
    expect(page.get_by_text("Saved as version 2")).to_be_visible()

    saved = ok(
        Person(deployment, email).http.get(page.url.split(deployment.url)[1].removesuffix("/arena"))
    )
    arena = saved["document"]["arena"]
    assert [region["rect"] for region in arena["regions"]] == [[0, 0, 50, 100], [50, 0, 50, 100]]
    assert [(wall["start"], wall["end"]) for wall in arena["walls"]] == [([50, 0], [50, 100])]
    assert [(door["wall"], door["open"]) for door in arena["doors"]] == [
        (arena["walls"][0]["id"], True)
    ]
    assert saved["warnings"] == []


def test_a_problem_leads_to_its_object_field_and_line(visitor, team):
    document = team.edited()
    document["arena"]["doors"][0] |= {"width": 4, "label": HOSTILE}
    document["stimuli"][0]["position"] = [120, 20]
    ok(team.save(document))
    page = visitor(team.add("researcher", ["light"])).open(f"{team.experiment}/setup")
    press(page, "JSON")
    problems = page.get_by_role("list", name="Problems").get_by_role("listitem")
    door, lamp = problems.filter(has_text="4 cm"), problems.filter(has_text="lamp")

    door.get_by_role("button").first.click()
    expect(field(page, "/arena/doors/0/width")).to_be_in_viewport()
    expect(page.locator(".cm-activeLine")).to_contain_text('"width": 4')
    repair = door.get_by_role("button", name="Repair")
    expect(repair).to_be_disabled()
    expect(repair).to_have_accessible_description(
        "This takes the arena scope. Ask a lead of this project."
    )

    lamp.get_by_role("button").first.click()
    expect(x := field(page, "/stimuli/0/position/0")).to_be_focused()
    expect(page.locator(".cm-activeLine")).to_contain_text('"position": [120, 20]')
    lamp.get_by_role("button", name="Repair").click()
    expect(x).to_have_value("99")

    page.get_by_role("textbox", name="The experiment as JSON").press("Control+a")
    page.keyboard.insert_text(json.dumps(team.document))
    expect(page.get_by_text("The JSON is not taken in. This takes the arena scope")).to_be_visible()
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_disabled()
