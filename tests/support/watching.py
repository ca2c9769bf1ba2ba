"""Steers a live run in the portal, and reads a run's results there."""

import os
import re

import numpy as np
from playwright.sync_api import expect

from rodent.analysis.run import run_as_parquet
from tests.support.browser import press
from tests.support.team import ok

# The same layout, with a quarter of the pixels to draw.
COARSE = {} if os.environ.get("SCREENSHOTS") else {"device_scale_factor": 0.5}
PAINTED = """async (image) => {
    const bitmap = new Image();
    bitmap.src = image.getAttribute("href");
    await bitmap.decode();
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const { data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
    const painted = Array.from(data.filter((_, at) => at % 4 === 3), (alpha) => (alpha ? 1 : 0));
    return [bitmap.width, painted.join("")];
}"""


def start(page, steps, seed=""):
    page.get_by_label("Steps", exact=True).fill(str(steps))
    page.get_by_label("Seed").fill(str(seed))
    page.get_by_label("Begin paused").check()
    page.get_by_role("button", name=re.compile("^(Start|Save and start)$")).click()


def at_step(page, step):
    expect(page.get_by_role("timer")).to_contain_text(f"Step {step} of")


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=option, exact=True).click()


def save_and_open(page):
    press(page, "Save the run")
    page.get_by_role("link", name="Open the saved run").click()
    page.wait_for_url("**/runs/*")


def uploaded(team, run):
    return ok(team.http.post(f"{team.experiment}/runs/uploads", content=run_as_parquet(run)))["id"]


def cells(page, label):
    rows = page.get_by_role("table", name=label).locator("tbody tr:has(td)")
    expect(rows.first).to_be_visible()
    return rows.evaluate_all("(rows) => rows.map((row) => [...row.cells].map((c) => c.innerText))")


def painted(page, name):
    """Return which pixels of the picture on a plan have a colour, a row for each z."""
    image = page.get_by_role("img", name=name).locator("image[href]")
    width, flags = image.evaluate(PAINTED)
    return (np.frombuffer(flags.encode(), "S1") == b"1").reshape(-1, width)
