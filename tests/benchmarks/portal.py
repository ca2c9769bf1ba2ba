"""The portal in Chromium: dragging in the builder, and replaying long runs."""

import tempfile
import time

import numpy as np

from tests.support.browser import Visitor, chromium, on_plan
from tests.support.deployment import Deployment
from tests.support.scene import drawn
from tests.support.team import Team, ok

COLUMNS, ROWS, CELL_CM, FRAMES = 25, 20, 20, 180
# One move in each frame, as a real pointer gives. Playwright's own moves wait for a round trip.
DRAG = """async ([x, y, frames]) => {
    const plan = document.querySelector("svg[role=application]"), times = [], seen = new Set();
    const wall = plan.querySelector("[data-kind=wall]");
    for (let frame = 0; frame <= frames; frame++) {
        times.push(await new Promise(requestAnimationFrame));
        seen.add(wall.getAttribute("x1") + plan.getAttribute("viewBox"));
        wall.dispatchEvent(new PointerEvent("pointermove", {
            bubbles: true, pointerId: 1, isPrimary: true, buttons: 1, altKey: true,
            clientX: x + 10 + frame, clientY: y + 10 + frame / 2,
        }));
    }
    return [times, seen.size];
}"""
LONG_RUN, SWITCHES = 100_000, 20
SEEK = """async (steps) => {
    const slider = document.querySelector("[aria-label=Timeline]"), times = [];
    const {set} = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
    for (let jump = 1; jump <= 30; jump++) {
        const began = performance.now();
        set.call(slider, (jump * 37_123) % steps);
        slider.dispatchEvent(new Event("input", {bubbles: true}));
        await null;
        const handled = performance.now() - began;
        for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
        times.push([handled, performance.now() - began]);
    }
    return times;
}"""


def maze():
    corners = [(CELL_CM * (x + 1), CELL_CM * (z + 1)) for x in range(COLUMNS) for z in range(ROWS)]
    walls = [
        {"id": f"wall_{number}", "start": [x, z], "end": [x + 12, z + 6 * (number % 2)]}
        for number, (x, z) in enumerate(corners)
    ]
    width, depth = CELL_CM * (COLUMNS + 2), CELL_CM * (ROWS + 2)
    rooms = [{"id": f"room_{n}", "rect": [n * width / 4, 0, width / 4, depth]} for n in range(4)]
    arena = {"width": width, "depth": depth, "walls": walls, "regions": rooms}
    return {"name": "Maze", "rat": {"start": [8, depth - 8]}, "arena": arena}


def frame_times(page):
    """Drag from the first wall, and return the milliseconds between frames."""
    x, y = on_plan(page, CELL_CM + 6, CELL_CM)
    page.mouse.move(x, y)
    page.mouse.down()
    times, places = page.evaluate(DRAG, [x, y, FRAMES])
    assert places > FRAMES / 2, "the drag moved nothing"
    page.keyboard.press("Escape")
    page.mouse.up()
    return np.diff(times)


def dragging(visitor, team):
    made = ok(team.http.post(f"{team.project}/experiments", json={"document": maze()}))
    page = visitor.open(f"/experiments/{made['id']}/arena")
    page.locator("[data-kind=rat]").wait_for()
    page.get_by_text("No problems").wait_for()
    walls = COLUMNS * ROWS
    for workload, key in {
        f"Dragging one of {walls} walls": "v",
        f"Dragging all {walls} walls": "Control+a",
        f"Panning over {walls} selected walls": "h",
    }.items():
        page.keyboard.press(key)
        median, slow = np.percentile(frame_times(page), [50, 95])
        yield (
            f"{workload}, a frame's 95th percentile",
            f"{slow:.0f} ms (median {median:.0f} ms)",
            "under 34 ms",
        )
    page.close()


def replaying(visitor, team):
    made = ok(team.http.post(f"{team.project}/experiments", json={"template": "complex_habitat"}))
    experiment = f"/experiments/{made['id']}"
    for seed in (1, 2):
        asked = {"steps": LONG_RUN, "seed": seed}
        run = team.finished("runs", ok(team.http.post(f"{experiment}/runs", json=asked)))

    began = time.perf_counter()
    page = visitor.open(f"/runs/{run['id']}?step={LONG_RUN}")
    page.get_by_role("slider", name="Timeline").wait_for()
    usable = time.perf_counter() - began
    drawn(page)
    yield (
        f"Opening a run of {LONG_RUN:,} steps in a new tab, until it is drawn in 3D",
        f"{time.perf_counter() - began:.2f} s (its controls after {usable:.2f} s)",
        "under 2 s",
    )
    handled, shown = np.median(page.evaluate(SEEK, LONG_RUN), axis=0)
    yield (
        "Seeking in it",
        f"{handled:.1f} ms, and {shown:.0f} ms with the drawing",
        "no delay",
    )

    tools, megabytes = page.context.new_cdp_session(page), []
    for number in range(SWITCHES):
        page.get_by_role("navigation", name="Where you are").get_by_role("link").nth(1).click()
        page.get_by_role("link", name=f"seed {1 + number % 2}").click()
        drawn(page)
        tools.send("HeapProfiler.collectGarbage")
        heap = tools.send("Runtime.getHeapUsage")
        megabytes.append((heap["usedSize"] + heap["backingStorageSize"]) / 1e6)
    yield (
        f"The page's memory after 4 and {SWITCHES} switches between two such runs",
        f"{megabytes[3]:.1f} MB, {megabytes[-1]:.1f} MB",
        "level",
    )


def measure():
    with (
        tempfile.TemporaryDirectory() as folder,
        Deployment(folder) as deployment,
        chromium() as browser,
    ):
        team = Team(deployment)
        for workloads in (dragging, replaying):
            yield from workloads(Visitor(browser, deployment, team.lead), team)
