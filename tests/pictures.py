"""Takes the portal's pictures for docs/, on a deployment of its own. Part of `make docs`."""

import tempfile

from playwright.sync_api import expect

import rodent
from infra.generate_docs import DOCS
from tests.support.browser import Visitor, chromium
from tests.support.deployment import Deployment
from tests.support.scene import drawn
from tests.support.team import Person


def take(page, name):
    page.wait_for_load_state("networkidle")
    page.wait_for_timeout(1000)
    page.screenshot(path=DOCS / "images" / f"{name}.png")


def take_all(visitor, project):
    habitat = project.create_experiment("Habitat", template="complex_habitat")
    page = visitor.open(f"/experiments/{habitat.id}/setup")
    page.get_by_role("button", name="Sources").click()
    expect(page.locator("[data-field]")).to_be_visible()
    take(page, "setup")

    document = rodent.experiment("four_room_arena").to_dict()
    document["arena"]["doors"] = document["arena"]["doors"][:2]
    rooms = project.create_experiment("Four rooms", document=document)
    page = visitor.open(f"/experiments/{rooms.id}/arena")
    page.get_by_role("list", name="Problems").get_by_role("button").first.click()
    take(page, "builder")

    run = habitat.submit_run().wait()
    page = visitor.open(run.review_link(step=600))
    page.get_by_role("combobox", name="Overlay").click()
    page.get_by_role("option", name="Light").click()
    page.wait_for_load_state("networkidle")
    drawn(page)
    take(page, "workspace")
    page.get_by_role("link", name="Results").click()
    take(page, "results")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Deployment(folder) as lab, chromium() as browser:
        lead = Person(lab, "lead@lab.example")
        take_all(Visitor(browser, lab, lead), lab.login(lead.token).create_project("Anxiety pilot"))
