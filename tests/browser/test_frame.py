"""What every page has in common."""

import re

from playwright.sync_api import expect

from tests.support.browser import review
from tests.support.team import refusal


def test_an_unknown_address_says_so_and_the_theme_is_remembered(visitor):
    page = visitor().open("/no/such/page")
    expect(page.get_by_text("There is no page at this address")).to_be_visible()
    review(page, "not-found")
    page.get_by_role("button", name="Use the dark theme").click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", "dark")


def test_the_page_has_a_strict_policy_and_only_its_assets_are_kept(deployment):
    http = deployment.http()
    first, second = (http.get(f"{deployment.url}/projects/any") for _ in range(2))
    policy = first.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policy
    assert policy != second.headers["content-security-policy"]
    assert first.headers["cache-control"] == "no-store"
    script = http.get(deployment.url + re.search(r'src="([^"]+)"', first.text)[1])
    assert script.headers["cache-control"] == "public, max-age=31536000, immutable"
    assert script.headers["content-encoding"] == "gzip"
    assert refusal(http.get(f"{deployment.url}/assets/gone.js")) == (404, "not-found")
    assert refusal(http.get("/no-such-route")) == (404, "not-found")
