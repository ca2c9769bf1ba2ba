"""Signing up and in, and a user's own settings."""

import re
import time
import uuid

import pyotp
import pytest
from playwright.sync_api import expect

from tests.support.browser import HOSTILE, press, review
from tests.support.team import PASSWORD, Person, Team, ok, refusal, signed_up

NEW_PASSWORD = "copper lantern drifting orchard"


def submit(within, button, **typed):
    for label, text in typed.items():
        within.get_by_label(label.replace("_", " ").capitalize()).fill(text)
    press(within, button)


def snippet(page, label):
    return page.get_by_role("group", name=label, exact=True).locator("pre").inner_text()


def sign_out(page):
    press(page, "Your account")
    page.get_by_role("menuitem", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def new_address():
    return f"{uuid.uuid4().hex[:12]}@lab.example"


@pytest.fixture
def email(deployment):
    """The address of an account with a password."""
    return signed_up(deployment).email


def test_a_newcomer_signs_up_through_the_link_and_out_of_every_tab(visitor, deployment):
    guest, email = visitor(), new_address()
    guest.expect_refusals(400, 422)
    page = guest.open("/settings")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    review(page, "sign-in")
    page.get_by_role("link", name="Create an account").click()
    expect(page.get_by_role("heading", name="Create an account")).to_be_visible()
    review(page, "sign-up")
    submit(page, "Send the link", email=email)
    expect(page.get_by_text(f"on its way to {email}")).to_be_visible()

    link = f"/account#confirm={deployment.mailed_token(email, 'confirm')}"
    page.goto(link)
    expect(page).to_have_url("/account")
    page.reload()
    submit(page, "Create the account", name=HOSTILE, password="short")
    expect(page.get_by_role("alert")).to_contain_text("at least 15 characters")
    review(page, "confirm")
    submit(page, "Create the account", password=PASSWORD)
    expect(page).to_have_url("/")

    other = guest.open("/settings")
    press(other, "Your account")
    expect(other.get_by_role("menu")).to_contain_text(HOSTILE)
    sign_out(page)
    expect(other).to_have_url("/sign-in")
    page.goto(link)
    submit(page, "Create the account", password=PASSWORD)
    page.get_by_role("link", name="Ask for a new link").click()
    expect(page).to_have_url("/sign-up")
    page.goto("/recover")
    submit(page, "Send the link", email=email)
    expect(page.get_by_role("heading", name="Check your email")).to_be_visible()
    assert deployment.mailed_token(email, "reset")


def test_an_operators_account_makes_a_token_and_gets_a_password(visitor, deployment, team):
    elsewhere = Team(deployment, team.lead)
    ok(team.http.patch(elsewhere.project, json={"name": "Elsewhere"}))
    lead = visitor(team.lead)
    page = lead.open("/settings")
    expect(page.get_by_role("button", name="Set up an authenticator")).to_be_disabled()
    press(page, "New token")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Project").select_option(label="Pilot")
    dialog.get_by_label("Read only").check()
    submit(dialog, "Create the token", name=HOSTILE)
    token = snippet(page, "Token")
    assert f'rodent.login("{deployment.url}", token="{token}")' in snippet(page, "In Python")
    review(page, "token")
    press(dialog, "Done")
    expect(page.get_by_role("row").filter(has_text=HOSTILE)).to_contain_text("PilotRead only")
    review(page, "settings")
    program = deployment.http(token)
    assert [found["id"] for found in ok(program.get("/projects"))["items"]] == [team.id]
    press(page, f"Revoke {HOSTILE}")
    press(dialog, "Revoke it")
    expect(page.get_by_text(HOSTILE)).to_have_count(0)
    assert refusal(program.get("/projects")) == (401, "unauthenticated")

    press(page, "Email me a link")
    expect(page.get_by_text("A link is on its way")).to_be_visible()
    page.goto(f"/account#reset={deployment.mailed_token(team.lead.email, 'reset')}")
    submit(page, "Set the password", password=PASSWORD)
    expect(page.get_by_role("heading", name="Your password is set")).to_be_visible()
    page.goto("/settings?from=mail")
    submit(page, "Sign in", email=team.lead.email, password=PASSWORD)
    expect(page).to_have_url("/settings?from=mail")
    expect(page.get_by_role("button", name="Change the password")).to_be_visible()


def test_a_second_factor_guards_signing_in_until_it_is_off(visitor, deployment, email):
    user = visitor(Person(deployment, email))
    user.expect_refusals(401)
    page = user.open("/settings")
    dialog = page.get_by_role("dialog")
    press(page, "Set up an authenticator")
    submit(dialog, "Continue", current_password=PASSWORD)
    totp, now = pyotp.TOTP(snippet(page, "Or type this key")), time.time()
    review(page, "authenticator")
    submit(dialog, "Turn on", code=totp.at(now))
    codes = snippet(page, "Recovery codes").split()
    with page.expect_download() as saved:
        press(dialog, "Download")
    assert saved.value.path().read_text().split() == codes
    press(dialog, "Done")
    press(page, "Renew the recovery codes")
    submit(dialog, "Make new codes", current_password=PASSWORD, code=codes[0])
    renewed = snippet(page, "Recovery codes").split()
    press(dialog, "Done")

    sign_out(page)
    page.goto("/settings")
    submit(page, "Sign in", email=email, password=PASSWORD)
    submit(page, "Sign in", code=codes[1])
    expect(page.get_by_role("alert")).to_contain_text("The code is wrong")
    submit(page, "Sign in", code=totp.at(now + 30))
    press(page, "Turn off")
    submit(dialog, "Turn it off", current_password=PASSWORD, code=renewed[0])
    expect(page.get_by_role("button", name="Set up an authenticator")).to_be_visible()


def test_an_ended_sign_in_loses_nothing_and_deletion_leaves_nothing(visitor, deployment, email):
    person = Person(deployment, email)
    user = visitor(person)
    user.expect_refusals(401)
    page = user.open("/settings")
    page.get_by_label("Name").fill("Not saved yet")
    press(page, "Change the password")
    expect(page.get_by_role("dialog")).to_be_visible()
    user.context.clear_cookies()
    ok(person.http.post("/me/tokens", json={"name": "Made meanwhile"}))
    submit(page, "Change it", current_password=PASSWORD, new_password=NEW_PASSWORD)
    again = page.get_by_role("dialog", name="Sign in again")
    expect(again.get_by_label("Password")).to_be_focused()
    page.keyboard.press("Escape")
    review(page, "sign-in-again")
    submit(again, "Sign in", password=PASSWORD)
    expect(page.get_by_role("cell", name="Made meanwhile", exact=True)).to_be_visible()
    press(page, "Change it")
    expect(page.get_by_text("Your password is changed.")).to_be_visible()
    press(page, "Save the name")
    expect(page.get_by_text("Your name is saved.")).to_be_visible()
    assert ok(person.http.get("/me"))["name"] == "Not saved yet"

    in_drafts = """(adding) => new Promise((done) => {
        const opening = indexedDB.open("keyval-store");
        opening.onupgradeneeded = () => opening.result.createObjectStore("keyval");
        opening.onsuccess = () => {
            const store = opening.result.transaction("keyval", "readwrite").objectStore("keyval");
            for (const key of adding) store.put({key}, key);
            store.getAllKeys().onsuccess = (event) => done(event.target.result);
        };
    })"""
    drafts = [f"draft/{owner}/any/1" for owner in (ok(person.http.get("/me"))["id"], "someone")]
    assert page.evaluate(in_drafts, drafts) == drafts
    press(page, "Delete my account")
    submit(page, "Delete the account", current_password=NEW_PASSWORD)
    expect(page).to_have_url("/sign-in")
    assert page.evaluate(in_drafts, []) == drafts[1:]
    assert refusal(person.http.get("/me")) == (401, "unauthenticated")


def test_signing_in_again_as_another_shows_nothing_of_the_former_user(visitor, team, email):
    ok(team.http.post("/me/tokens", json={"name": "The former user's"}))
    user = visitor(team.lead)
    user.expect_refusals(401)
    page = user.open("/settings")
    former = page.get_by_text(re.compile(f"The former user's|{team.lead.email}"))
    expect(former).to_have_count(2)
    user.context.clear_cookies()
    press(page, "Save the name")
    submit(page.get_by_role("dialog"), "Sign in", email=email, password=PASSWORD)
    expect(page.get_by_text(f"You sign in as {email}")).to_be_visible()
    expect(former).to_have_count(0)
