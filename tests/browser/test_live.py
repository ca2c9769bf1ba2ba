"""Watching and steering live runs."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import rodent
from rodent.training.export import to_onnx
from rodent_gateway.context import COOKIE
from tests.support.browser import HOSTILE, field, press, review
from tests.support.scene import NO_WEBGL, drawn
from tests.support.team import PASSWORD, Team, ok, signed_up
from tests.support.watching import COARSE, at_step, choose, save_and_open, start

CLOSED = {"doors": {"gate": False}}


def without_3d(user):
    """Drawing without a graphics card is slow, so a test that does not look gets the plan."""
    user.context.add_init_script(NO_WEBGL)
    return user


def switch(page, name, to):
    page.get_by_role("switch", name=name).click()
    expect(page.get_by_role("switch", name=name)).to_be_checked(checked=to)


def run_to_the_end(page):
    choose(page, "Speed", "1000×")  # noqa: RUF001
    press(page, "Resume")
    expect(page.get_by_text("Finished", exact=True)).to_be_visible()


def downloaded_csv(page):
    page.get_by_role("link", name="Results", exact=True).click()
    with page.expect_download() as saved:
        page.get_by_role("link", name="CSV", exact=True).click()
    return saved.value.path().read_bytes()


@pytest.fixture
def csv_of(tmp_path):
    def written(run):
        run.export(path := tmp_path / "run.csv")
        return path.read_bytes()

    return written


def live_ids(team):
    return [run["id"] for run in ok(team.http.get(f"{team.project}/live-runs"))["items"]]


def live_id(page):
    page.wait_for_url(re.compile(r"\?live="))
    return parse_qs(urlsplit(page.url).query)["live"][0]


def test_a_run_is_steered_saved_and_continued_and_equals_pythons(visitor, team, csv_of):
    page, seed = visitor(team.lead, **COARSE).open(f"{team.experiment}/live"), 2**63 - 1
    exp = rodent.experiment(team.document)
    start(page, 400, seed)
    at_step(page, 0)
    for step in (1, 2, 3):
        page.keyboard.press(".")
        at_step(page, step)
    switch(page, "gate open", False)
    run_to_the_end(page)
    expect(page.get_by_role("group", name="Events")).to_contain_text("gate closes")
    choose(page, "Overlay", "Light")
    last = exp.run(400, seed=seed, changes={3: CLOSED}).to_dataframe().iloc[-1]
    scene = drawn(page, 400)
    assert scene["rat"]["position"] == pytest.approx([last.x, last.elevation, last.z], abs=0.01)
    assert scene["doors"] == {"gate": 0}
    review(page, "live-run")
    first = live_id(page)
    save_and_open(page)

    # A newer version, which the continued run must not be mistaken for.
    ok(team.save(team.edited(stimuli=[])))
    page.get_by_label("Step", exact=True).fill("150")
    page.get_by_role("link", name="Continue live from here").click()
    at_step(page, 150)
    expect(page.get_by_text(f"Version 1, seed {seed}. The editor has version 2.")).to_be_visible()
    second = live_id(page)
    switch(page, "gate open", True)
    switch(page, "lamp on", False)
    page.reload()
    at_step(page, 150)
    expect(page.get_by_role("switch", name="lamp on")).not_to_be_checked()
    assert drawn(page, 150)["doors"] == {"gate": 1}
    assert live_ids(team) == [second] != [first]
    run_to_the_end(page)
    save_and_open(page)

    changes = {3: CLOSED, 150: {"doors": {"gate": True}, "stimuli": {"lamp": False}}}
    assert downloaded_csv(page) == csv_of(exp.run(3000, seed=seed, changes=changes))


def test_an_uploaded_model_drives_the_rat(visitor, team, csv_of, tmp_path):
    weights = np.random.default_rng(0).normal(0, 0.3, (31, 2))
    (path := tmp_path / "walker.onnx").write_bytes(to_onnx([(weights, np.array([0.1, 0.8]))]))
    for content in (path.read_bytes(), to_onnx([(-weights, np.zeros(2))])):
        form = {"data": {"name": HOSTILE, "about": '{"dt": 0.05}'}, "files": {"onnx": content}}
        ok(team.http.post(f"{team.project}/models", **form))
    page = without_3d(visitor(team.lead)).open(f"{team.experiment}/live")
    start(page, 120)
    choose(page, "Controller", HOSTILE)
    choose(page, "Model version", "Version 1")
    press(page, "Hand over")
    expect(page.get_by_text(f"{HOSTILE}, version 1, takes control")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("trained with dt 0.05 s")
    run_to_the_end(page)
    save_and_open(page)
    exp = rodent.experiment(team.document)
    assert downloaded_csv(page) == csv_of(exp.run(120, model=path)) != csv_of(exp.run(120))


def test_edits_are_saved_first_and_interventions_are_not_lost_unasked(visitor, team):
    lead = visitor(team.lead, **COARSE)
    lead.expect_refusals(412)
    page = lead.open(f"{team.experiment}/live")
    press(page, "Appearance")
    field(page, "/arena/regions/0/colour").fill("#aa3377")
    page.keyboard.press("Tab")
    review(page, "live-before")
    ok(team.save(team.edited(notes="Theirs")))
    start(page, 500)
    press(page.get_by_role("dialog", name="A newer version was saved"), "Combine and save")
    assert live_ids(team) == []
    expect(page.get_by_text("Saved as version 3.")).to_be_visible()
    field(page, "/arena/regions/0/colour").fill("#3377aa")
    press(page, "Save and start")
    expect(page.get_by_text("Version 4, seed 7.")).to_be_visible()

    press(page, "Step")
    before = drawn(page, 1)
    choose(page, "Floor material", "Clear acrylic")
    after = drawn(page, 1)
    assert set(after["materials"]["floor"]) - set(before["materials"]["floor"]) == {"clear_acrylic"}
    assert after["builds"] == before["builds"]
    switch(page, "gate open", False)
    page.get_by_role("link", name="History").click()
    page.get_by_role("link", name="Live", exact=True).click()
    at_step(page, 1)
    page.keyboard.press("k")
    expect(page.get_by_text("Running", exact=True)).to_be_visible()
    press(page, "Pause")
    page.keyboard.press("Home")
    press(page.get_by_role("dialog", name="Reset this run?"), "Reset the run")
    at_step(page, 0)
    expect(page.get_by_role("switch", name="gate open")).to_be_checked()

    press(page, "Focus mode")
    expect(page.get_by_role("switch")).to_have_count(1)
    review(page, "live-focus")
    press(page, "Leave focus mode")
    press(page, "End")
    expect(page.get_by_text("There are none.")).to_be_visible()
    assert (live_ids(team), urlsplit(page.url).query) == ([], "")


def test_a_lost_reply_and_an_ended_sign_in_lose_nothing(visitor, deployment):
    team = Team(deployment, signed_up(deployment))
    lead, sent = without_3d(visitor()), []
    lead.expect_refusals(401)

    def relay(browser_side):
        service = browser_side.connect_to_server()

        def command(text):
            sent.append(json.loads(text))
            service.send(text)

        def notice(text):
            steps = [one["id"] for one in sent if one["type"] == "step"]
            if steps == [json.loads(text).get("reply_to")]:
                browser_side.close(code=1000)
            else:
                browser_side.send(text)

        browser_side.on_message(command)
        service.on_message(notice)

    def sign_in(within):
        within.get_by_label("Password", exact=True).fill(PASSWORD)
        press(within, "Sign in")

    lead.context.route_web_socket("**/api/v1/live", relay)
    page = lead.open(f"{team.experiment}/live")
    page.get_by_label("Email").fill(team.lead.email)
    sign_in(page)
    start(page, 50)
    at_step(page, 0)
    choose(page, "Overlay", "Odour")
    press(page, "Step")
    at_step(page, 1)
    switch(page, "gate open", False)
    at_step(page, 1)
    again = sent[[one["type"] for one in sent].index("attach") :]
    assert [one["type"] for one in again] == ["attach", "step", "overlay", "change"]
    assert again[2]["stimulus"] == "odour"

    (token,) = (one["value"] for one in lead.context.cookies() if one["name"] == COOKIE)
    ok(deployment.http(token).post("/auth/sign-out"))
    sign_in(page.get_by_role("dialog", name="Sign in again"))
    expect(page.get_by_text("Paused", exact=True)).to_be_visible()
    press(page, "Step")
    at_step(page, 2)


def test_scopes_guard_the_controls_and_a_run_can_be_taken_over(visitor, team):
    watcher = without_3d(visitor(team.add("observer"))).open(f"{team.experiment}/live")
    expect(watcher.get_by_role("button", name="Start")).to_be_disabled()
    expect(watcher.get_by_text("You are an observer here.")).to_be_visible()
    watcher.close()

    first = without_3d(visitor(team.lead)).open(f"{team.experiment}/live")
    start(first, 50)
    press(first, "Step")
    at_step(first, 1)
    lighter = without_3d(visitor(team.add("researcher", ["light"])))
    second = lighter.open(f"{team.experiment}/live")
    press(second, "Take up")
    switch(second, "lamp on", False)
    for name in ("gate open", "tone on"):
        expect(second.get_by_role("switch", name=name)).to_be_disabled()
    expect(second.get_by_role("combobox", name="Controller")).to_be_disabled()
    expect(first.get_by_role("alert")).to_contain_text("Another connection has taken")
    expect(first.get_by_role("button", name="Step", exact=True)).to_be_disabled()
    expect(first.get_by_role("combobox", name="Speed")).to_be_disabled()
    review(first, "live-taken-over")

    asked = {"role": "observer"}
    ok(team.http.patch(f"{team.project}/members/{team.member_id}", json=asked))
    expect(second.get_by_role("alert")).to_contain_text("your right to run in this project")
    press(first, "Take it back")
    expect(first.get_by_role("switch", name="lamp on")).not_to_be_checked()
    press(first, "End")
    press(first.get_by_role("dialog"), "End the run")
    expect(first.get_by_text("There are none.")).to_be_visible()
