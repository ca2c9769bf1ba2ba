"""The arena builder, by pointer and by keyboard. What it draws is judged by the server."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import HOSTILE, drag, on_plan, press, review
from tests.support.team import ok

BLANK = {"name": "Blank", "rat": {"start": [10, 10]}, "arena": {"width": 160, "depth": 120}}


class Builder:
    def __init__(self, visitor, team, person=None, options=None, **given):
        made = ok(team.http.post(f"{team.project}/experiments", json=given))
        self.team, self.address = team, f"/experiments/{made['id']}"
        guest = visitor(person or team.lead, **options or {})
        self.page = page = guest.context.new_page()
        self.checked = []
        page.on("request", lambda sent: sent.url.endswith("/inspect") and self.checked.append(sent))
        page.goto(f"{self.address}/arena")
        self.objects = page.get_by_role("listbox", name="Objects")
        self.plan = page.get_by_role("application", name="Plan")
        expect(self.plan.locator("[data-kind=rat]")).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self.page.get_by_role("group", name="Properties").get_by_label(name, exact=True)

    def drawn(self, kind):
        return self.plan.locator(f"[data-kind={kind}]")

    def click(self, *points):
        for point in points:
            self.page.mouse.click(*on_plan(self.page, *point))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def choose(self, name, option):
        self.field(name).click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def add(self, menu, item):
        self.button(menu).click()
        self.page.get_by_role("menuitem", name=item).click()

    def shows(self, **values):
        for name, value in values.items():
            expect(self.field(name.replace("_", " "))).to_have_value(str(value))

    def draft(self):
        """Return the draft, as it is sent to be checked after one more edit, and its problems."""
        self.plan.focus()
        self.press("Escape", "Escape")
        height = str(41 + len(self.checked))
        marked = re.compile(rf'"wall_height":\s*{height}\b')
        with self.page.expect_request(lambda sent: bool(marked.search(sent.post_data or ""))) as it:
            self.field("Wall height").fill(height)
        document = json.loads(it.value.post_data)
        report = ok(self.team.http.post("/validate", json=document))
        return document, [problem["message"] for problem in report["diagnostics"]]


@pytest.fixture
def builder(visitor, team):
    return lambda **given: Builder(visitor, team, **given)


def test_an_arena_is_drawn_and_reworked_with_the_pointer(builder):
    ui = builder(document=BLANK)
    page = ui.page
    ui.button("Rectangle").click()
    drag(page, (0.4, 0.6), (41, 59))
    ui.shows(Left_x=0, Top_z=0, Width=40, Depth=60)
    ui.field("Label").fill(HOSTILE)
    expect(ui.objects.get_by_role("option", selected=True)).to_contain_text(HOSTILE)

    ui.button("Wall").click()
    ui.click((40, 0), (40, 60), (0, 60))
    ui.press("Enter", "d")
    ui.click((41, 30))
    ui.shows(Centre_x=40, Centre_z=30, Width=12)
    ui.press("c")
    drag(page, (20, 100), (30, 100))
    ui.press("p")
    ui.click((60, 5), (90, 5), (75, 25), (60, 5))
    ui.press("b")
    drag(page, (90, 70), (120, 90))
    ui.press("a")
    drag(page, (60, 70), (85, 90))  # short of the deck, which it must reach by itself
    ui.shows(Low_end_x=60, High_end_x=90, High_end_z=80)

    ui.press("v")
    drag(page, (105, 80), (115, 75))
    ui.press("]", "]")
    ui.shows(Rotation=30)

    drag(page, (40, 10), (50, 10))
    ui.shows(Start_x=50, End_x=50)
    drag(page, (50, 60), (50, 40))
    ui.shows(Length=40)
    page.mouse.move(*on_plan(page, 50, 8))
    page.mouse.down()
    page.mouse.move(*on_plan(page, 70, 48), steps=2)
    expect(ui.plan.get_by_text("x 70, z 40 cm")).to_be_visible()
    ui.press("Escape")
    page.mouse.up()
    ui.shows(Start_x=50, Start_z=0)
    ui.press("Control+d")
    expect(ui.drawn("door")).to_have_count(2)
    ui.press("Delete")
    expect(ui.drawn("door")).to_have_count(1)
    drag(page, (-4, 115), (55, 80))
    ui.press("ArrowRight")
    ui.shows(Centre_x=25, Radius=10)

    document, problems = ui.draft()
    arena = document["arena"]
    assert problems == []
    assert [(wall["start"], wall["end"]) for wall in arena["walls"]] == [
        ([50, 0], [50, 40]),
        ([40, 60], [0, 60]),
    ]
    assert [(door["wall"], door["position"]) for door in arena["doors"]] == [("wall_1", [50, 20])]
    assert [region["rotation"] for region in arena["regions"]] == [0, 0, 0, 30, 30]
    assert not re.search(r"\.\d{4}", json.dumps(arena))


def test_an_arena_is_built_without_a_pointer(builder):
    ui = builder(document=BLANK)

    def add(name, *dimensions):
        ui.button("Add").press("Enter")
        # The menu takes the focus a moment after it opens, and would take it from the item.
        expect(ui.page.locator("[role=menu] :focus")).to_have_count(1)
        ui.page.evaluate("new Promise((resume) => setTimeout(resume, 50))")
        ui.page.get_by_role("menuitem", name=name).press("Enter")
        expect(ui.page.locator("input[data-pointer]:focus")).to_have_count(1)
        for dimension in dimensions:
            ui.press("Control+a", *str(dimension), "Tab")

    add("Wall", 30, 0, 30, 40)
    add("Door", 14)
    ui.objects.press("ArrowUp")
    ui.field("Length").press("Control+a")
    ui.press(*"100")
    ui.field("Id").fill("two words")
    expect(ui.page.get_by_text("Use letters, digits, _ and - only.")).to_be_visible()
    ui.field("Id").fill("divider")
    ui.press("Enter")
    add("Bridge", 90, 50, 30, 20)
    add("Ramp")
    add("Ramp")
    ui.plan.press("?")
    expect(ui.page.get_by_role("dialog")).to_be_visible()
    ui.press("Delete")
    review(ui.page, "builder-shortcuts")
    ui.press("Escape")
    expect(ui.page.get_by_role("dialog")).to_have_count(0)

    document, problems = ui.draft()
    (door,), (bridge,) = document["arena"]["doors"], document["arena"]["bridges"]
    assert problems == []
    assert (door["wall"], door["position"], door["width"]) == ("divider", [30, 50], 14)
    assert sorted(ramp["high_end"] for ramp in bridge["ramps"]) == [[90, 60], [120, 60]]


def test_without_the_arena_scope_it_can_be_looked_at_and_a_lamp_moved(builder, team):
    ui = builder(person=team.add("researcher", ["light"]), document=team.edited(name="Lamp"))
    wall = team.document["arena"]["walls"][0]
    lamp = next(source for source in team.document["stimuli"] if source["type"] == "light")
    for name in ("Rectangle", "Wall", "Add"):
        expect(ui.button(name)).to_be_disabled()
        expect(ui.button(name)).to_have_accessible_description(re.compile("arena scope"))
    x, z = wall["start"]
    drag(ui.page, (x, z + 5), (x + 20, z + 5))
    ui.press("ArrowRight", "Delete")
    expect(ui.field("Start x")).to_be_disabled()
    ui.shows(Start_x=f"{x:g}")
    expect(ui.plan.locator("[data-handle]")).to_have_count(0)
    drag(ui.page, lamp["position"], (85, 85))
    ui.shows(Position_x=85, Position_z=85)


def test_the_view_pans_and_zooms_and_follows_the_selection(builder):
    ui = builder(name="Habitat", template="complex_habitat", options={"has_touch": True})
    page = ui.page
    ui.click((140, 143))
    review(page, "builder")

    def scale():
        return on_plan(page, 1, 0)[0] - on_plan(page, 0, 0)[0]

    ui.press("r")
    fitted, (x, y) = scale(), on_plan(page, 100, 75)
    touches = page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", 20), ("touchMove", 50), ("touchMove", 100), ("touchEnd", 0)):
        fingers = [{"id": side + 1, "x": x + side * apart, "y": y} for side in (-1, 1) if apart]
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    expect(ui.drawn("rat")).not_to_be_in_viewport()
    assert scale() == pytest.approx(5 * fitted, rel=0.02)

    page.mouse.move(x, y)
    page.keyboard.down("Space")
    expect(ui.plan).to_have_attribute("data-panning", "ready")
    page.mouse.down()
    page.mouse.move(x + 60, y, steps=2)
    page.mouse.up()
    page.keyboard.up("Space")
    expect(ui.plan).not_to_have_attribute("data-panning", "ready")
    assert on_plan(page, 100, 75) == pytest.approx([x + 60, y], abs=2)
    expect(ui.drawn("region")).to_have_count(11)

    ui.objects.press("End")
    expect(ui.drawn("rat")).to_be_in_viewport()


def test_a_second_arena_is_linked_and_given_a_trigger(builder, team):
    ui = builder(document=BLANK)
    page = ui.page
    tabs, problems = (
        page.get_by_role("group", name="Arenas", exact=True),
        ui.page.get_by_role("list", name="Problems"),
    )
    shown, shading = (
        tabs.get_by_role("button", pressed=True),
        page.locator("[data-mark=unreachable]"),
    )
    ui.press("l")
    drag(page, (150, 50), (160, 70))
    ui.button("New arena").click()
    expect(shading).to_be_visible()
    expect(ui.drawn("rat")).to_have_count(0)
    ui.click((30, 60))
    expect(problems).to_contain_text("has no way back")
    expect(shown).to_have_text("main")
    expect(page.locator("[data-mark=warning]")).to_have_count(1)
    ui.button("Preview").click()
    expect(page.locator("[data-preview] [data-kind=entry]")).to_have_count(1)
    press(page.get_by_role("group", name="Arenas that it changes"), "arena_2")
    expect(page.locator("[data-preview] [data-kind=trigger]")).to_have_count(1)
    review(page, "passage-repair")
    ui.button("Apply the repair").click()
    expect(page.get_by_text("No problems")).to_be_visible()

    ui.button("Rename this arena").click()
    page.get_by_role("dialog").get_by_label("Label").fill(HOSTILE)
    page.get_by_role("dialog").get_by_label("Id").fill("field")
    ui.button("Rename").click()
    expect(shown).to_have_text(HOSTILE)
    ui.button("Rectangle").click()
    drag(page, (100, 0), (160, 120))
    ui.press("w")
    drag(page, (100, 0), (100, 120))
    expect(shading).to_be_visible()
    ui.press("PageUp")
    expect(shading).to_have_count(0)
    problems.get_by_role("img", name="warning").click()
    ui.shows(Id="region_1", Left_x=100)
    ui.button("Door").click()
    ui.click((100, 60))
    ui.press("t")
    drag(page, (120, 40), (140, 80))
    ui.press("v")
    drag(page, (140, 80), (150, 80))
    ui.choose("Fires when", "The rat stays")
    ui.add("Add an action", "Set a door")
    ui.field("Delay").fill("1.5")
    ui.add("Add an action", "Mark an event")
    ui.button("Move action 2 up").click()
    review(page, "trigger")
    ui.click((100, 60))
    ui.field("Id").fill("gate")
    ui.press("Enter")
    ui.button("Delete").click()
    expect(page.get_by_text("This also changed or removed trigger_1.")).to_be_visible()
    ui.press("Control+z")

    page.get_by_role("link", name="Set-up").click()
    with page.expect_response(lambda reply: reply.url.endswith("/fields")) as field_map:
        ui.button("Add a light").click()
    assert field_map.value.json()["arena"] == "field"
    review(page, "second-arena-setup")
    with page.expect_response(lambda reply: reply.request.method == "PUT"):
        ui.button("Save").click()
    saved = ok(team.http.get(ui.address))["document"]
    out, back, choice = saved["triggers"]
    assert ok(team.http.post("/validate", json=saved))["diagnostics"] == []
    assert (out["zone"]["rect"], out["zone"]["arena"]) == ([150, 50, 10, 20], None)
    assert [(way["arena"], way["pair"]) for way in out["actions"] + back["actions"]] == [
        ("field", "pair_1"),
        ("main", "pair_1"),
    ]
    assert (choice["zone"]["rect"], choice["zone"]["arena"]) == ([120, 40, 30, 40], "field")
    assert (choice["when"], choice["stay_s"]) == ("stay", 5)
    assert choice["actions"] == [
        {"type": "mark", "delay_s": 0, "name": "event"},
        {"type": "door", "delay_s": 1.5, "door": "gate", "open": False},
    ]
    assert (saved["stimuli"][0]["arena"], saved["arena"]["walls"]) == ("field", [])
    page.get_by_role("link", name="History").click()
    expect(page.get_by_text("mark event; close gate after 1.5 s.")).to_be_visible()
    review(page, "trigger-history")

    # With `simulation` alone, a trigger can be made, and one that shuts a door cannot be changed.
    ui = builder(person=team.add("researcher", ["simulation"]), document=saved | {"name": "Copy"})
    for name in ("New arena", "Passage", "Entry point"):
        expect(ui.button(name)).to_have_accessible_description(re.compile("arena scope"))
    ui.press("PageDown")
    ui.click((135, 70))
    expect(ui.field("Repeats")).to_be_disabled()
    expect(ui.field("Repeats")).to_have_accessible_description(re.compile("arena scope"))
    ui.add("Add", "Trigger")
    ui.button("Add an action").click()
    expect(ui.page.get_by_role("menuitem", name=re.compile("source.*light scope"))).to_be_disabled()
    ui.page.get_by_role("menuitem", name="End the run").click()
    with ui.page.expect_response(lambda reply: reply.request.method == "PUT") as stored:
        ui.button("Save").click()
    assert stored.value.json()["document"]["triggers"][3]["actions"][0]["type"] == "end"
