"""Drives the portal in Chromium, and holds every page to the same standards."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from rodent_gateway.context import COOKIE
from rodent_infra.accounts import api_token_for
from rodent_infra.local.portal import SOURCES

LAPTOP, TABLET = {"width": 1366, "height": 820}, {"width": 820, "height": 1100}
HOSTILE = "<img src=x onerror=alert(1)>"
AXE = SOURCES / "node_modules" / "axe-core" / "axe.min.js"
_REFUSED = re.compile(r"Failed to load resource: (?:.* status of (\d+)|net::)")
# Otherwise axe may judge a colour halfway from one theme to the other.
_NO_FADING = """() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("* { transition: none !important }");
    document.adoptedStyleSheets.push(sheet);
}"""
_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    if not found:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    with sync_playwright() as playwright:
        expect.set_options(timeout=20_000)
        yield playwright.chromium.launch(executable_path=found, args=_QUIET)


class Visitor:
    """One browser profile, signed in as `person` if one is given. Its tabs share its storage."""

    def __init__(self, browser, deployment, person=None, **options):
        options = {"viewport": LAPTOP, "reduced_motion": "reduce", "locale": "en-GB"} | options
        self.context = browser.new_context(base_url=deployment.url, **options)
        self.context.set_default_timeout(20_000)
        self.errors, self.expected_refusals = [], set()
        self.context.on("console", self._note)
        self.context.on("weberror", lambda error: self.errors.append(str(error.error)))
        if person:
            token = api_token_for(deployment.stack.admin, person.email, timedelta(hours=1))
            self.context.add_cookies([{"name": COOKIE, "value": token, "url": deployment.url}])

    def open(self, path):
        page = self.context.new_page()
        page.goto(path)
        return page

    def expect_refusals(self, *statuses):
        """Chromium logs each refused request as an error. Status 0 is a failed connection."""
        self.expected_refusals.update(statuses)

    def _note(self, message):
        refused = _REFUSED.match(message.text)
        if message.type == "error" and not (
            refused and int(refused[1] or 0) in self.expected_refusals
        ):
            self.errors.append(f"{message.text} ({message.location['url']})")


def serious_axe_findings(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((r) => r.violations)")
    return [
        f"{rule['id']}: {node['html'][:200]} {node['failureSummary']}"
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"]
    ]


def review(page, name):
    """Check a screen with axe, in both themes.

    With SCREENSHOTS naming a folder, also save it there in both, at laptop and tablet width.
    """
    folder, size = os.environ.get("SCREENSHOTS"), page.viewport_size
    expect(page.get_by_role("status", name="Loading")).to_have_count(0)
    page.evaluate(_NO_FADING)
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", theme)
        for device, viewport in {"tablet": TABLET, "laptop": LAPTOP}.items() if folder else ():
            page.set_viewport_size(viewport)
            page.wait_for_timeout(300)
            page.screenshot(path=Path(folder, f"{name}-{device}-{theme}.png"), caret="initial")
        findings = serious_axe_findings(page)
        assert not findings, "\n".join([f"{name}, {theme}:", *findings])
    page.set_viewport_size(size)
    page.evaluate("void document.adoptedStyleSheets.pop()")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def field(page, pointer):
    """Return the input for a value of the document."""
    return page.locator(f'[data-pointer="{pointer}"]').first


def on_plan(page, x, z):
    """Return where on the screen a point of the floor is."""
    to_screen = """(svg, [x, z]) => {
        const point = new DOMPoint(x, z).matrixTransform(svg.getScreenCTM());
        return [point.x, point.y];
    }"""
    plan = page.locator("svg[role=application]:has(polygon)").first
    return plan.evaluate(to_screen, [x, z])


def drag(page, start, end, steps=4):
    """Drag between two points of the floor."""
    page.mouse.move(*on_plan(page, *start))
    page.mouse.down()
    page.mouse.move(*on_plan(page, *end), steps=steps)
    page.mouse.up()
