"""Backups and migrations."""

import json
import time
import zipfile

import psycopg
import pyotp
import pytest
from psycopg import sql

from rodent_infra.backups import back_up
from rodent_infra.database import migrate
from rodent_infra.local.stack import Stack
from tests.support.deployment import Deployment
from tests.support.team import SMALL_DESIGN

EMAIL, PASSWORD = "keeper@lab.example", "quartz otter lantern meadow"
_TABLES = "select schemaname, tablename from pg_tables where schemaname !~ '^(pg_|information_)'"
# A restored authenticator's secret is encrypted anew, so it is checked by signing in.
_ROWS = "select (to_jsonb(t) - 'totp_secret')::text from {} t order by 1"


def contents(admin):
    with psycopg.connect(admin.admin_database_url.get_secret_value()) as database:
        return {
            table: database.execute(sql.SQL(_ROWS).format(sql.Identifier(*table))).fetchall()
            for table in database.execute(_TABLES).fetchall()
        }


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("original")) as running:
        yield running


@pytest.fixture(scope="module")
def saved(lab):
    """Fills the deployment, and backs it up while it runs."""
    anyone = lab.http()
    lab.new_user(EMAIL)
    anyone.post("/auth/recover", json={"email": EMAIL}).raise_for_status()
    reset = {"token": lab.mailed_token(EMAIL, "reset"), "password": PASSWORD}
    anyone.post("/auth/reset", json=reset).raise_for_status()
    http = lab.http(token := lab.new_user(EMAIL)[1])
    totp = pyotp.TOTP(http.post("/me/totp", json={"password": PASSWORD}).json()["secret"])
    http.post("/me/totp/confirm", json={"code": totp.now()}).raise_for_status()

    project = lab.login(token).create_project("Größe", template="four_room_arena")
    project.add_member("invited@lab.example", scopes=["light"])
    (hosted,) = project.experiments()
    batch = hosted.submit_batch([1, 2], 100, variants={"dim": {"stimuli.lamp.intensity": 30}})
    table = batch.wait(60).to_dataframe()
    batch.run(2, "dim")
    field = project.create_experiment("Field", template="open_field")
    field.steps = 20
    field.save().submit_study(SMALL_DESIGN | {"readouts": ["distance_cm"]}).wait(60)
    back_up(lab.stack.admin, file := lab.folder / "lab.zip")
    return {"file": file, "rows": contents(lab.stack.admin), "totp": totp, "table": table}


def test_a_backup_restores_whole_under_other_secrets(lab, saved, server, tmp_path):
    assert saved["file"].stat().st_mode & 0o077 == 0
    assert server("restore", saved["file"], "--data", tmp_path / "data").status == 0
    with Stack(tmp_path / "data").database() as admin:
        assert contents(admin) == saved["rows"]
    assert saved["rows"]["public", "recordings"]
    assert saved["rows"]["public", "result_files"]
    with Deployment(tmp_path) as restored:
        assert not set(restored.stack.keys.values()) & set(lab.stack.keys.values())
        proof = {"email": EMAIL, "password": PASSWORD, "code": saved["totp"].at(time.time() + 30)}
        token = restored.http().post("/auth/token", json=proof).json()["token"]
        project = restored.login(token).project("Größe")
        assert project.batches()[0].wait(5).to_dataframe().equals(saved["table"])
        assert len(project.experiments()[0].submit_batch([3], 10).wait(60)) == 1
        assert restored.login().projects() == []


def rewritten(name, change):
    def damage(source, target):
        with zipfile.ZipFile(source) as whole, zipfile.ZipFile(target, "w") as damaged:
            for member in whole.namelist():
                content = whole.read(member)
                if (content := change(content) if member == name else content) is not None:
                    damaged.writestr(member, content)

    return damage


def flip_a_byte(source, target):
    with zipfile.ZipFile(source) as whole:
        member = whole.getinfo("public.recordings")
    content = bytearray(source.read_bytes())
    content[member.header_offset + member.compress_size // 2] ^= 0xFF
    target.write_bytes(content)


def with_manifest(**fields):
    return rewritten("manifest.json", lambda text: json.dumps(json.loads(text) | fields))


DAMAGE = {
    "absent": (lambda source, target: None, "Cannot read"),
    "cut short": (lambda s, target: target.write_bytes(s.read_bytes()[:-200]), "not a whole"),
    "flipped byte": (flip_a_byte, "not a whole"),
    "table missing": (rewritten("public.versions", lambda rows: None), "not a whole"),
    "table cut short": (rewritten("public.jobs", lambda rows: rows[:-50]), "not a whole"),
    "key cut short": (with_manifest(totp_key="AAAA"), "not a whole"),
    "later release": (with_manifest(revision="9999"), "from a later release"),
}


@pytest.mark.parametrize(("damage", "message"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_backup_changes_nothing(lab, saved, server, tmp_path, damage, message):
    damage(saved["file"], file := tmp_path / "damaged.zip")
    lab.new_user()
    before = contents(lab.stack.admin)
    refused = server("restore", file, "--replace", "--data", lab.stack.folder)
    assert refused.status == 1
    assert message in refused.err
    assert contents(lab.stack.admin) == before


def test_a_running_deployment_is_replaced_only_when_asked(lab, saved, server):
    lab.new_user()
    before = contents(lab.stack.admin)
    refused = server("restore", saved["file"], "--data", lab.stack.folder)
    assert refused.status == 1
    assert "already has accounts" in refused.err
    assert contents(lab.stack.admin) == before

    for _ in range(20):  # so that the gateway has prepared its statements
        lab.login(lab.new_user(EMAIL)[1]).project("Größe").batches()
    assert server("restore", saved["file"], "--replace", "--data", lab.stack.folder).status == 0
    assert contents(lab.stack.admin) == saved["rows"]
    project = lab.login(lab.new_user(EMAIL)[1]).project("Größe")
    assert len(project.batches()) == 1
    assert len(project.experiments()[0].submit_batch([3], 10).wait(60)) == 1


def test_migrating_again_changes_nothing(lab, saved):
    before = contents(lab.stack.admin)
    migrate(lab.stack.admin)
    assert contents(lab.stack.admin) == before


def test_a_stopped_deployment_is_backed_up_but_a_mistyped_folder_is_not(server, tmp_path):
    backup = ("backup", file := tmp_path / "lab.zip", "--data", data := tmp_path / "data")
    assert "holds no deployment" in server(*backup).err
    assert not list(tmp_path.iterdir())
    server("create-user", EMAIL, "--data", data)
    assert server(*backup).status == 0
    with zipfile.ZipFile(file) as archive:
        assert EMAIL.encode() in archive.read("accounts.users")
