import json
import time
import uuid

import pyotp
import pytest

from tests.support.deployment import eventually
from tests.support.team import PASSWORD, Person, Team, ok, own_source, refusal

SIGNED_OUT, NEW_PASSWORD = (401, "unauthenticated"), "quiet harbour plum ladder"


def new_address():
    return f"{uuid.uuid4().hex[:12]}@lab.example"


class Browser:
    def __init__(self, deployment, email=None):
        self.deployment, self.email = deployment, email or new_address()
        self.http = deployment.http()
        self.http.headers.update(own_source() | {"Origin": deployment.url})

    def post(self, path, **body):
        return self.http.post(path, json=body)

    def sign_up(self):
        ok(self.post("/auth/sign-up", email=self.email))
        token = self.deployment.mailed_token(self.email, "confirm")
        ok(self.post("/auth/confirm", token=token, password=PASSWORD, name="Tester"))
        return self

    def sign_in(self, password=PASSWORD, code=None):
        return self.post("/auth/sign-in", email=self.email, password=password, code=code)

    def reset(self):
        ok(self.post("/auth/recover", email=self.email))
        link = {"token": self.deployment.mailed_token(self.email, "reset")}
        ok(self.post("/auth/reset", **link, password=NEW_PASSWORD))
        return link

    def delete(self, password=PASSWORD):
        return self.http.request("DELETE", "/me", json={"password": password})


@pytest.fixture
def user(deployment):
    return Browser(deployment).sign_up()


def test_an_account_begins_when_its_address_is_confirmed(deployment):
    new = Browser(deployment)
    ok(new.post("/auth/sign-up", email=f" {new.email.upper()}"))
    token = deployment.mailed_token(new.email, "confirm")
    assert refusal(new.sign_in()) == (401, "wrong-credentials")
    for weak in ("too short", "a" * 20, "passwordpassword", new.email):
        reply = new.post("/auth/confirm", token=token, password=weak)
        assert refusal(reply) == (422, "weak-password")
    assert refusal(new.post("/auth/reset", token=token, password=PASSWORD)) == (400, "dead-link")
    ok(new.post("/auth/confirm", token=token, password=PASSWORD))
    assert ok(new.http.get("/me"))["email"] == new.email
    assert refusal(new.post("/auth/confirm", token=token, password=PASSWORD)) == (400, "dead-link")


def test_a_link_expires(deployment):
    new = Browser(deployment)
    ok(new.post("/auth/sign-up", email=new.email))
    token = deployment.mailed_token(new.email, "confirm")
    with deployment.sql() as db:
        db.execute("update accounts.links set expires_at = now() where email = %s", [new.email])
    assert refusal(new.post("/auth/confirm", token=token, password=PASSWORD)) == (400, "dead-link")


def test_a_cookie_lasts_is_hidden_from_scripts_and_ends_on_the_server(user, deployment):
    cookie = user.sign_in().headers["set-cookie"]
    assert all(part in cookie for part in ("HttpOnly", "SameSite=lax", "Max-Age="))
    tab = deployment.http()
    tab.cookies.update(user.http.cookies)
    assert ok(tab.get("/me"))["name"] == "Tester"
    ok(user.post("/auth/sign-out"))
    assert refusal(tab.get("/me")) == SIGNED_OUT


def test_behind_https_the_cookie_is_secure(user, second_gateway):
    browser = Browser(second_gateway(public_url="https://lab.example"), user.email)
    assert "; Secure" in browser.sign_in().headers["set-cookie"]


def test_another_sites_page_can_change_nothing(user, deployment):
    for origin in ("https://other.example", "null", f"{deployment.url}.other.example", None):
        user.http.headers.pop("Origin", None)
        user.http.headers.update({"Origin": origin} if origin else {})
        assert refusal(reply := user.post("/projects", name="Forged")) == (403, "cross-site")
        assert "access-control-allow-origin" not in reply.headers
        assert origin is None or refusal(user.sign_in()) == (403, "cross-site")
    assert ok(user.http.get("/projects"))["items"] == []


def test_recovery_sets_the_password_once_and_ends_every_token(user, deployment):
    program = deployment.http(ok(user.post("/me/tokens", name="Script"))["token"])
    link = user.reset()
    assert refusal(user.http.get("/me")) == refusal(program.get("/me")) == SIGNED_OUT
    assert refusal(user.post("/auth/reset", **link, password=PASSWORD)) == (400, "dead-link")
    assert refusal(user.sign_in()) == (401, "wrong-credentials")
    ok(user.sign_in(NEW_PASSWORD))


def test_changing_the_password_ends_other_sign_ins(user, deployment):
    ok((other := Browser(deployment, user.email)).sign_in())
    ok(user.post("/me/password", password=PASSWORD, new_password=NEW_PASSWORD))
    assert refusal(other.http.get("/me")) == SIGNED_OUT
    ok(user.http.get("/me"))
    ok(other.sign_in(NEW_PASSWORD))


def test_a_second_factors_codes_work_once_and_outlast_a_recovery(user, deployment):
    totp, now = pyotp.TOTP(ok(user.post("/me/totp", password=PASSWORD))["secret"]), time.time()
    assert refusal(user.post("/me/totp/confirm", code="é")) == (403, "wrong-code")
    codes = ok(user.post("/me/totp/confirm", code=totp.at(now)))["recovery_codes"]
    assert refusal(user.sign_in()) == (401, "code-required")
    assert refusal(user.sign_in("wrong", codes[0])) == (401, "wrong-credentials")
    assert refusal(user.sign_in(code=totp.at(now))) == (401, "wrong-code")
    for code in (totp.at(now + 30), codes[0].upper()):
        ok(user.sign_in(code=code))
        assert refusal(user.sign_in(code=code)) == (401, "wrong-code")
    with deployment.sql() as db:
        stored = db.execute("select * from accounts.users where email = %s", [user.email])
        assert totp.secret not in str(stored.fetchone())

    user.reset()
    assert refusal(user.sign_in(NEW_PASSWORD)) == (401, "code-required")
    ok(user.sign_in(NEW_PASSWORD, codes[1]))
    fresh = ok(user.post("/me/totp/recovery-codes", password=NEW_PASSWORD, code=codes[2]))
    assert refusal(user.sign_in(NEW_PASSWORD, codes[3])) == (401, "wrong-code")
    proof = {"password": NEW_PASSWORD, "code": fresh["recovery_codes"][0]}
    ok(user.http.request("DELETE", "/me/totp", json=proof))
    ok(user.sign_in(NEW_PASSWORD))


def test_no_reply_tells_whether_an_address_has_an_account(user, deployment, team):
    def replies(email):
        guest = Browser(deployment, email)
        got = [guest.post(f"/auth/{path}", email=email) for path in ("sign-up", "recover")]
        got += [guest.sign_in("wrong")]
        got += [team.http.post(f"{team.project}/members", json={"email": email})]
        own = dict.fromkeys(["request_id", "id", "email", "created_at"])
        return [(r.status_code, r.headers.keys(), (r.json() or {}) | own) for r in got]

    assert replies(user.email) == replies(new_address())
    eventually(lambda: "already has an account" in "".join(deployment.mail_to(user.email)))


def test_guessing_is_throttled_for_the_guesser_alone(user, deployment):
    guesser = Browser(deployment, user.email)
    assert {guesser.sign_in("wrong").status_code for _ in range(10)} == {401}
    assert refusal(reply := guesser.sign_in()) == (429, "too-many-tries")
    assert 0 < int(reply.headers["Retry-After"]) <= 900
    ok(user.sign_in())


def test_mail_to_an_address_is_throttled(deployment):
    guest = Browser(deployment)
    statuses = [guest.post("/auth/recover", email=guest.email).status_code for _ in range(6)]
    assert statuses == [202] * 5 + [429]


def test_a_token_expires_is_revoked_and_cannot_outlive_its_maker(team, deployment):
    brief = team.lead.limited(expires_in_days=1)
    child = brief.limited()
    reply = team.http.get("/me/tokens")
    assert team.lead.token not in reply.text
    made, maker, _ = reply.json()["items"]
    assert made["expires_at"] == maker["expires_at"] is not None
    assert refusal(Person(deployment).http.delete(f"/me/tokens/{made['id']}"))[0] == 404
    ok(child.http.get("/me"))
    ok(team.http.delete(f"/me/tokens/{made['id']}"))
    with deployment.sql() as db:
        db.execute("update accounts.tokens set expires_at = now() where id = %s", [maker["id"]])
    assert refusal(child.http.get("/me")) == refusal(brief.http.get("/me")) == SIGNED_OUT
    foreign = {"name": "Other", "project_id": Team(deployment).id}
    assert refusal(team.http.post("/me/tokens", json=foreign)) == (404, "not-found")


def test_a_member_has_access_on_signing_up_and_is_invited_until_they_open_it(team, deployment):
    def shown():
        member = ok(team.http.get(f"{team.project}/members"))["items"][0]
        return member["status"], member["name"]

    new = team.add("observer", person=Browser(deployment))
    eventually(lambda: team.lead.email in "".join(deployment.mail_to(new.email)))
    assert [p["id"] for p in ok(new.sign_up().http.get("/projects"))["items"]] == [team.id]
    assert shown() == ("invited", None)
    assert ok(new.http.get(team.project))["role"] == "observer"
    assert shown() == ("active", "Tester")
    again = team.http.post(f"{team.project}/members", json={"email": new.email})
    assert refusal(again) == (409, "already-member")
    ok(team.http.delete(f"{team.project}/members/{team.member_id}"))
    assert refusal(new.http.get(team.experiment)) == (404, "not-found")
    actions = [entry["action"] for entry in ok(team.http.get(f"{team.project}/audit"))["items"]]
    assert actions[:3] == ["member.removed", "member.joined", "member.added"]


def test_any_member_but_the_last_lead_may_leave(deployment):
    team = Team(deployment)
    observer = team.add("observer")
    ok(observer.http.post(f"{team.project}/leave"))
    assert refusal(observer.http.get(team.project)) == (404, "not-found")
    assert refusal(team.http.post(f"{team.project}/leave")) == (409, "only-lead")
    left, _, saved, *_ = ok(team.http.get(f"{team.project}/audit"))["items"]
    assert (left["action"], left["author"]) == ("member.removed", observer.email)
    assert (left["subject"], saved["subject"]) == (None, "Two rooms")


def test_a_deleted_accounts_work_stays_without_its_name(user, deployment):
    team = Team(deployment, user)
    user_id, run, batch = ok(user.http.get("/me"))["id"], team.run_id, team.batch_id
    [own] = ok(team.http.get(f"{team.project}/members"))["items"]
    heir = team.add("lead")
    demoted = team.http.patch(f"{team.project}/members/{own['id']}", json={"role": "observer"})
    assert refusal(user.delete()) == refusal(demoted) == (409, "only-lead")
    ok(heir.http.get(team.project))
    assert refusal(user.delete("wrong")) == (403, "wrong-credentials")
    ok(user.delete())
    assert refusal(user.sign_in()) == (401, "wrong-credentials")
    for path in (team.experiment, f"{team.experiment}/versions/1", f"/runs/{run}"):
        assert ok(heir.http.get(path))["author"] is None
    ok(heir.http.get(f"/batches/{batch}/results"))
    trail = json.dumps(ok(heir.http.get(f"{team.project}/audit")))
    assert "batch.submitted" in trail
    assert user.email not in trail
    with deployment.sql() as db:
        query = """select schemaname || '.' || tablename as name from pg_tables
            where schemaname in ('public', 'accounts')"""
        for table in db.execute(query).fetchall():
            query = f"select from {table['name']} t where t::text ~ %s"
            assert not db.execute(query, [f"{user.email}|{user_id}"]).rowcount, table
