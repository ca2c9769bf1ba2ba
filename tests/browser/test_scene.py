"""The 3D scene, read from the objects that it draws."""

import io
import math

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import rodent
from tests.support.browser import HOSTILE, press, review
from tests.support.scene import CANVAS, choose_camera, drawn
from tests.support.team import ok

STEPS, CLOSES, RISE, RUN = 400, 200, 8, 20
SMALL = {"width": 900, "height": 560}


@pytest.fixture
def run(team):
    """The address of a run that starts on a bridge, and the same run's rows from Python."""
    document = team.edited()
    arena = document["arena"]
    arena["regions"][1]["label"] = HOSTILE
    arena["regions"] += [
        {"id": "deck", "kind": "bridge", "rect": [0, 80, 15, 20], "elevation": RISE},
        {"id": "slope", "kind": "ramp", "rect": [15, 80, RUN, 20], "material": "wire_mesh"},
    ]
    ramp = {"region": "slope", "low_end": [15 + RUN, 90], "high_end": [15, 90]}
    arena["bridges"] = [{"id": "bridge", "deck": ["deck"], "ramps": [ramp]}]
    arena["doors"][0]["events"] = [{"step": CLOSES, "open": False}]
    document["rat"]["start"] = [7, 90]
    document["stimuli"][1]["events"] = [{"step": CLOSES, "active": True}]
    ok(team.save(document))
    rows = rodent.experiment(document).run(steps=STEPS).to_dataframe()
    return f"/runs/{team.submit('runs', steps=STEPS)['id']}", rows


def seek(page, step):
    page.get_by_role("textbox", name="Step").fill(str(step))
    page.keyboard.press("Enter")
    return drawn(page, step)


def after(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return drawn(page)


def assert_rat_at(scene, row):
    assert scene["rat"]["position"] == pytest.approx([row.x, row.elevation, row.z], abs=1e-3)
    assert turn(row.heading, scene["rat"]["heading"]) == pytest.approx(0, abs=1e-3)


def turn(before, now):
    return (now - before + 180) % 360 - 180


def pixels(page):
    picture = page.screenshot(clip=page.locator(CANVAS).bounding_box(), caret="initial")
    return np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), int)


def share_changed(before, now):
    return (abs(before - now).max(axis=2) > 12).mean()


def test_the_rat_doors_and_sources_are_drawn_where_the_recording_has_them(visitor, team, run):
    address, rows = run
    page = visitor(team.lead, viewport=SMALL, reduced_motion="no-preference").open(address)
    scene = drawn(page, 0)
    assert scene["rat"]["position"] == [7, RISE, 90]
    assert set(scene["materials"]["floor"]) == {"solid_floor", "rubber", "wood_chip", "wire_mesh"}
    assert set(scene["materials"]["walls"]) == {"painted_steel", "clear_acrylic"}
    expect(page.get_by_text(HOSTILE, exact=True)).to_be_visible()

    on_ramp = rows[rows.elevation.between(2, RISE - 2)].iloc[0]
    scene = seek(page, int(on_ramp.step))
    assert_rat_at(scene, on_ramp)
    climb = -RISE / RUN * math.cos(math.radians(on_ramp.heading))
    assert scene["rat"]["pitch"] == pytest.approx(math.degrees(math.atan(climb)), abs=0.01)

    scene = seek(page, CLOSES)
    assert (scene["doors"], scene["sources"]["tone"]["on"]) == ({"gate": 1}, False)
    before = pixels(page)
    page.locator(CANVAS).focus()
    watch = """(canvas) => {
        window.openings = [];
        setInterval(() => openings.push(canvas.drawn.doors.gate), 5);
    }"""
    page.locator(CANVAS).evaluate(watch)
    page.keyboard.press(".")
    scene = drawn(page, CLOSES + 1)
    assert_rat_at(scene, rows.iloc[CLOSES + 1])
    assert scene["doors"] == {"gate": 0}
    assert any(0 < opening < 1 for opening in page.evaluate("openings"))
    assert scene["sources"]["tone"] == {"position": [90, 0, 90], "on": True}
    assert 0.001 < share_changed(before, before := pixels(page)) < 0.1

    page.get_by_role("combobox", name="Overlay").click()
    page.get_by_role("option", name="Light").click()
    page.wait_for_function("(canvas) => document.querySelector(canvas).drawn.overlay", arg=CANVAS)
    scene = drawn(page)
    assert share_changed(before, pixels(page)) > 0.02
    assert scene["builds"] == 1
    assert drawn(page)["frames"] == scene["frames"]


def test_the_cameras_answer_to_buttons_keys_pointers_and_settings(visitor, team, run):
    address, rows = run
    page = visitor(team.lead, viewport=SMALL, has_touch=True).open(f"{address}?step={STEPS}")
    home, row = drawn(page, STEPS)["camera"], rows.iloc[STEPS]
    eyes = [row.x, row.elevation + team.document["rat"]["eye_height"], row.z]
    whole = pixels(page)

    scene = choose_camera(page, "Eyes")
    assert scene["camera"]["position"] == pytest.approx(eyes, abs=1e-3)
    assert turn(row.heading, scene["camera"]["heading"]) == pytest.approx(0, abs=1e-3)
    assert not scene["rat"]["visible"]
    assert share_changed(whole, pixels(page)) > 0.3
    assert math.dist(after(page, "3")["camera"]["position"], eyes) == pytest.approx(45)
    expect(page.get_by_role("radio", name="Follow")).to_be_checked()

    page.locator(CANVAS).focus()
    start, risen = after(page, "2")["camera"], after(page, "e")["camera"]
    assert risen["position"][1] > start["position"][1]
    assert risen["position"][::2] == start["position"][::2]
    assert turn(home["heading"], after(page, "1", "ArrowRight")["camera"]["heading"]) > 0
    assert after(page, "r")["camera"] == home

    touch = page.context.new_cdp_session(page)
    for kind, xs in [("touchStart", [280, 320]), ("touchMove", [240, 360]), ("touchEnd", [])]:
        fingers = [{"x": x, "y": 300} for x in xs]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert drawn(page)["camera"]["position"][1] < home["position"][1] / 2

    def dragged():
        press(page, "Reset the view")
        page.mouse.move(300, 300)
        page.mouse.down()
        page.mouse.move(340, 300)
        page.mouse.up()
        return turn(home["heading"], drawn(page)["camera"]["heading"])

    usual = dragged()
    assert usual > 5
    press(page, "View settings")
    page.get_by_role("slider", name="Sensitivity").press("End")
    page.get_by_role("slider", name="Follow distance").press("Home")
    page.get_by_role("switch", name="Invert left and right").press("Space")
    assert after(page, "4")["camera"]["name"] == "Orbit"
    review(page, "scene-settings")
    page.reload()
    assert drawn(page)["trail"] > 0
    assert dragged() == pytest.approx(-3 * usual)

    label = page.locator(f"{CANVAS} + div").get_by_text("West room")
    expect(label).to_be_visible()
    assert after(page, "l", "t")["trail"] == 0
    expect(label).to_be_hidden()
    assert math.dist(after(page, "f", "3")["camera"]["position"], eyes) == pytest.approx(10, 1e-3)
    expect(page.get_by_role("radiogroup", name="Camera")).to_have_count(0)
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_be_visible()
    review(page, "scene-help")


def test_it_recovers_from_failures_and_leaves_nothing_behind(visitor, team):
    guest = visitor(team.lead, viewport=SMALL)
    guest.expect_refusals(422)
    guest.context.route("**/geometry", lambda route: route.continue_(post_data="{}"), times=1)
    page = guest.open(f"/runs/{team.run_id}")
    press(page, "Try again")
    first = drawn(page)

    devtools = page.context.new_cdp_session(page)
    page.evaluate("window.closed3d = []")
    remember = """(canvas) => {
        closed3d.push(new WeakRef(document.querySelector(canvas).getContext("webgl2")));
    }"""
    for _ in range(3):
        page.evaluate(remember, CANVAS)
        press(page, "Show the plan")
        assert page.evaluate("closed3d.at(-1).deref()?.isContextLost() ?? true")
        press(page, "Show it in 3D")
        again = drawn(page)
        assert (again["geometries"], again["textures"]) == (first["geometries"], first["textures"])
    devtools.send("HeapProfiler.collectGarbage")
    assert page.evaluate("closed3d.filter((context) => context.deref()).length") == 0

    page.add_init_script("""{
        const usual = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, options) {
            return kind === "2d" ? usual.call(this, kind, options) : null;
        };
    }""")
    page.reload()
    expect(page.get_by_role("application", name="The run on the plan")).to_be_visible()
