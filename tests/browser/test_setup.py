"""The set-up page: settings, the plan's handles, fields, the schedule, weather and scopes."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import HOSTILE, drag, on_plan, press, review
from tests.support.team import ok

SECTIONS = ["The rat", "Behaviour", "Doors", "Regions", "Materials", "Treatment"]
OPACITY_AT = """async (image, [x, z]) => {
    const picture = new Image();
    picture.src = image.getAttribute("href");
    await picture.decode();
    const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    context.drawImage(picture, 0, 0);
    return context.getImageData(x, z, 1, 1).data[3] / 255;
}"""


def open_setup(visitor, team, person=None):
    return visitor(person or team.lead).open(f"{team.experiment}/setup")


def field(page, label):
    return page.get_by_label(label, exact=True).and_(page.locator("input, textarea"))


def choose(page, label, option):
    field(page, label).click()
    page.get_by_role("option", name=option, exact=True).click()


def saved(page, team):
    press(page, "Save")
    expect(page.get_by_text("Saved as version 2").first).to_be_visible()
    return ok(team.http.get(team.experiment))["document"]


def slide(page, marker, share):
    """Drag a switch to a share of the run."""
    track = marker.locator("..").bounding_box()
    marker.hover()
    page.mouse.down()
    page.mouse.move(track["x"] + share * track["width"], track["y"], steps=3)
    page.mouse.up()


def test_a_lead_sets_an_experiment_up(visitor, team):
    assert team.model_id
    page = open_setup(visitor, team)
    picture = page.locator("image[data-field=light][href]")
    at_the_lamp = 600 * (1 + 0.6 * (1 - 40 / 80)) / 1000  # direct, and off the nearest wall
    assert picture.evaluate(OPACITY_AT, [75, 20]) == pytest.approx(0.8 * at_the_lamp**0.5, abs=0.01)
    assert picture.evaluate(OPACITY_AT, [10, 80]) == 0
    review(page, "setup")

    field(page, "Steps").press("End")
    for _ in "3000":
        page.keyboard.press("Backspace")
    expect(page.get_by_text("Enter a number.")).to_be_visible()
    expect(field(page, "Duration")).to_have_value("300")  # and not that of 3 steps

    field(page, "Step length").clear()
    field(page, "Step length").press_sequentially("0.75")  # by way of 0.7, which rounds
    expect(field(page, "Steps")).to_have_value("400")
    field(page, "Duration").fill("600")

    drag(page, (25, 50), (30, 70))
    page.get_by_role("button", name="Turn the rat").hover()
    page.mouse.down()
    page.mouse.move(*on_plan(page, 30, 95), steps=2)
    page.mouse.up()
    page.keyboard.press("Shift+ArrowRight")
    expect(field(page, "Heading")).to_have_value("100")

    press(page, "Behaviour")
    choose(page, "Profile", "Explorer")
    expect(field(page, "Run speed")).to_have_attribute("placeholder", "17")
    field(page, "Curiosity").fill("3")
    choose(page, "Controller", "Circler")
    review(page, "setup-behaviour")

    press(page, "Add an odour")
    field(page, "Label").fill(HOSTILE)
    field(page, "Id").fill("lamp")
    expect(page.get_by_text("Another source has this id.")).to_be_visible()
    field(page, "Id").fill("banana")
    expect(page.locator("image[data-field=odour][href]")).to_be_visible()
    page.get_by_role("slider", name="Time shown").press("Home")
    expect(page.get_by_text("None reaches the floor at this time.")).to_be_visible()
    page.get_by_role("slider", name="Time shown").press("End")
    expect(page.locator("image[data-step='800']")).to_be_visible()
    press(page, f"Add a switch to {HOSTILE}")
    review(page, "setup-source")

    field(page, "Intensity").fill("7")
    expect(page.get_by_text("At most 1.")).to_be_visible()
    press(page, "tone")
    expect(field(page, "Intensity")).to_have_value("0.8")
    press(page, "Remove this source")
    page.get_by_role("slider", name="gate closed").press("Delete")

    press(page, "Regions")
    field(page, "Colour").fill("#112233")
    field(page, "Colour").blur()
    press(page, "Materials")
    field(page, "Sound transmission").fill("0.5")
    page.get_by_role("button", name=re.compile("^Undo")).click()
    expect(field(page, "Sound transmission")).to_have_value("")
    page.get_by_role("button", name=re.compile("^Redo")).click()
    press(page, "Treatment")
    field(page, "Given at step").fill("900")  # after the end
    press(page, "General")
    page.get_by_role("region", name="Checks").get_by_role("button", name="900").first.click()
    expect(field(page, "Given at step")).to_be_focused()
    page.get_by_role("button", name=re.compile("^Undo")).click()
    press(page, "saline")
    expect(field(page, "Condition")).to_be_focused()

    document = saved(page, team)
    assert (document["simulation"]["dt"], document["simulation"]["steps"]) == (0.75, 800)
    assert document["treatment"]["administration_step"] == 13  # 10 s
    assert (document["rat"]["start"], document["rat"]["heading"]) == ([30, 70], 100)
    assert document["controller"]["model"] == {"name": "Circler", "version": 1}
    assert document["controller"]["parameters"]["curiosity"] == 3
    assert [source["id"] for source in document["stimuli"]] == ["lamp", "food", "banana"]
    assert document["stimuli"][2]["events"] == [{"step": 400, "active": False}]
    assert document["arena"]["doors"][0]["events"] == []
    assert document["arena"]["regions"][0]["colour"] == "#112233"
    assert document["materials"]["painted_steel"]["sound_transmission"] == 0.5


def review_weather(page):
    field(page, "Place").fill("Berlin")
    press(page, "Search")
    expect(page.get_by_role("radio", name="Berlin")).to_be_checked()
    field(page, "Local time there").fill("2024-07-01T14:00")
    press(page, "Review suggestions")


def test_chosen_weather_suggestions_are_one_edit(visitor, team, meteo_server):
    meteo_server.reset()
    page = open_setup(visitor, team)
    field(page, "Name").fill("Undone meanwhile")
    press(page, "Weather")
    review_weather(page)
    expect(page.get_by_text("Changes food: diffusion from not set to 50.")).to_be_visible()
    expect(page.get_by_role("dialog").get_by_role("link", name="Open-Meteo")).to_be_visible()
    page.get_by_role("checkbox", name="Noise of").uncheck()
    review(page, "setup-weather")
    # No control outside the dialog can be reached, so this stands in for a late edit.
    page.locator("button[aria-label=Undo]").dispatch_event("click")
    press(page, "Accept the chosen")
    expect(page.get_by_text("The experiment has changed")).to_be_visible()
    expect(page.get_by_role("checkbox", name="Daylight")).to_be_checked()
    press(page, "Accept the chosen")
    expect(field(page, "Temperature")).to_have_value("21.5")
    page.get_by_role("button", name=re.compile("^Undo")).click()
    expect(field(page, "Temperature")).to_have_count(0)
    expect(page.get_by_role("button", name="Move weather_daylight")).to_have_count(0)
    page.get_by_role("button", name=re.compile("^Redo")).click()
    press(page, "weather_daylight")
    expect(field(page, "Full exposure at")).to_have_value("1000")  # which the patch leaves out
    expect(page.get_by_role("heading", level=1)).to_have_text("Two rooms")

    sources = {source["id"]: source for source in saved(page, team)["stimuli"]}
    assert list(sources) == ["lamp", "tone", "food", "weather_daylight"]
    assert sources["weather_daylight"]["intensity"] == 330  # 400 W/m² x 110 x 0.75 %
    assert sources["food"]["diffusion"] == 50


def test_a_light_only_researcher_changes_lamps_and_nothing_else(visitor, team, meteo_server):
    meteo_server.reset()
    page = open_setup(visitor, team, team.add("researcher", ["light"]))
    panel = page.get_by_role("region", name="Settings")

    def usable_fields():
        """Every other field of the document that is on the screen must say why it is not."""
        for reason in panel.locator("[data-pointer]:disabled").evaluate_all(
            "(fields) => fields.map((one) => one.getAttribute('aria-description'))"
        ):
            assert reason.startswith("This takes the")
        expect(panel.locator("[data-pointer]").first).to_be_attached()
        return panel.locator("[data-pointer]:enabled").evaluate_all(
            "(fields) => fields.map((one) => one.dataset.pointer)"
        )

    def refused(role, name, scope):
        control = page.get_by_role(role, name=name, exact=True)
        expect(control).to_be_disabled()
        expect(control).to_have_attribute("aria-description", re.compile(f"the {scope} scope"))
        return control

    expect(field(page, "Seed")).to_be_disabled()
    assert usable_fields() == ["/name", "/notes"]
    for section in SECTIONS:
        press(page, section)
        assert usable_fields() == [], section
    press(page, "Weather")
    refused("button", "Add a record", "simulation")
    review_weather(page)
    expect(page.get_by_role("checkbox", name="Daylight")).to_be_checked()
    refused("checkbox", "Odours spread at 50 cm²/s", "odour")
    press(page, "Cancel")

    refused("button", "Add a sound", "sound")
    refused("button", "Add a switch to gate", "arena")
    refused("slider", "Treatment given", "treatment").press("ArrowRight")
    refused("slider", "gate closed", "arena").press("Delete")
    slide(page, refused("slider", "tone on", "sound"), 0.1)
    drag(page, (25, 50), (30, 70))
    page.get_by_role("button", name="Move the rat").hover()
    expect(page.get_by_role("tooltip", name="the rodent scope")).to_be_visible()
    page.get_by_role("button", name="Turn the rat").press("ArrowRight")
    drag(page, (85, 60), (70, 70))
    assert usable_fields() == []
    refused("button", "Remove this source", "odour")

    drag(page, (75, 20), (70, 30))
    field(page, "Intensity").fill("250")
    page.get_by_role("button", name="Change the radius of lamp").press("Shift+ArrowDown")
    press(page, "Add a switch to lamp")
    slide(page, page.get_by_role("slider", name="lamp off"), 0.25)
    page.keyboard.press("ArrowRight")
    press(page, "Add a light")

    document = saved(page, team)
    assert document["stimuli"].pop()["id"] == "light_1"
    lamp, *others = team.document["stimuli"]
    changed = {"position": [70, 30], "intensity": 250, "radius": 70}
    changed["events"] = [{"step": 751, "active": False}]
    assert document == team.edited(stimuli=[lamp | changed, *others])
