import hashlib
import io
import json
import pickle
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psycopg
import pytest

import rodent
from rodent.schemas import limits
from rodent_service.identity import digest_of
from tests.services.registry import onnx_models
from tests.services.registry.onnx_models import SOUND, layers, model

PAGE = Path(__file__).parents[3] / "docs" / "registry.md"
PLAIN = SOUND["continuous"]


class Team:
    def __init__(self, deployment):
        self.deployment = deployment
        self.email, self.token = deployment.new_user()
        self.http = deployment.http(self.token)
        self.project = deployment.login(self.token).create_project("Models")
        self.models = f"/projects/{self.project.id}/models"

    def upload(self, onnx=PLAIN, name="M", about=None, http=None, **files):
        form = {"name": name} | ({} if about is None else {"about": about})
        return (http or self.http).post(self.models, data=form, files={"onnx": onnx} | files)

    def member(self, role, scopes=None):
        email, token = self.deployment.new_user()
        self.project.add_member(email, role, scopes)
        return token


@pytest.fixture
def team(deployment):
    return Team(deployment)


@pytest.fixture
def project(team):
    return team.project


@pytest.fixture
def hosted(project, two_rooms):
    return project.create_experiment("Rooms", document=two_rooms)


def named(run):
    return tuple(run.provenance["controller"][key] for key in ("name", "version", "sha256"))


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def test_train_save_list_download_and_run_queued(team, project, hosted, tmp_path):
    env = hosted.training_env(max_steps=20, log=tmp_path / "log", reward=lambda step: 0.5)
    for episode in range(251):
        env.reset(seed=episode)
        for _ in range(20 if episode < 250 else 3):
            env.step(env.action_space.sample())
    env.close()
    project.save_model("Finder", network := layers(), training=env.log, notes="First try")

    (listed,) = project.models()
    (version,) = listed.versions()
    content = version.download(tmp_path / "finder.onnx").read_bytes()
    expected = {
        "name": "Finder",
        "number": 1,
        "author": team.email,
        "observation_names": list(rodent.OBSERVATION_NAMES),
        "action_mode": "continuous",
        "episode_length": 20,
        "dt": 0.1,
        "sha256": sha256(content),
        "size_bytes": len(content),
        "library_version": rodent.__version__,
        "engine_version": rodent.ENGINE_VERSION,
        "framework": "numpy",
        "uploaded_from": "python",
        "notes": "First try",
    }
    assert {key: version.details[key] for key in expected} == expected
    training = version.details["training"]
    assert (training["episodes"], training["steps"], len(training["curve"])) == (250, 5000, 200)
    assert (training["curve"][0], training["curve"][-1]) == ([0.5, 10], [249, 10])
    assert np.array_equal(version.weights()["1.weight"], network[1][0])
    assert version.details["weights_bytes"] > network[0][0].nbytes

    queued = hosted.submit_run(300, model=version).wait(60)
    assert queued.digest() == hosted.run(300, model=tmp_path / "finder.onnx").digest()
    assert queued.digest() != hosted.run(300).digest()
    assert named(queued) == ("Finder", 1, sha256(content))
    assert "model.uploaded" in [entry["action"] for entry in project.audit()]


def test_the_manuals_examples(project, hosted, tmp_path, monkeypatch):
    """Its log has no episodes yet, which is no reason to refuse it."""
    monkeypatch.chdir(tmp_path)
    with hosted.training_env(max_steps=400, log="episodes") as env:
        names = {"project": project, "hosted": hosted, "env": env, "network": layers()}
        for code in re.findall(r"^```py\n(.*?)^```", PAGE.read_text("utf-8"), re.S | re.M):
            exec(code, names)
    assert names["version"].details["training"]["curve"] == []
    assert named(names["run"])[:2] == ("Nest finder", 1)


@pytest.mark.parametrize("kind", ["continuous", "scores", "index"])
def test_queued_work_equals_local_work(project, hosted, kind):
    version = project.save_model(kind, SOUND[kind])
    assert version.details["action_mode"] == ("discrete" if kind != "continuous" else kind)
    changes = {0: {"stimuli": {"lamp": False}}, 40: {"doors": {"gate": False}}}
    settings = {"changes": changes, "start": "random"}
    local = hosted.run_batch([1, 2, 3], 150, model=SOUND[kind], **settings)
    batch = hosted.submit_batch([1, 2, 3], 150, model=version, **settings).wait(60)
    assert batch.to_dataframe().equals(local.to_dataframe())
    assert batch.to_dataframe()["distance_cm"].nunique() > 1
    assert batch.provenance["models"] == [{"name": kind, "version": 1, "sha256": version.sha256}]
    assert (run := batch.run(2)).digest() == local.run(seed=2).digest()
    assert named(run) == (kind, 1, version.sha256)


def test_a_document_and_its_variants_name_their_models(project, hosted):
    baseline = hosted.run(100, seed=1).digest()
    first, second = (project.save_model("M", SOUND[kind]) for kind in ("continuous", "scores"))
    hosted.controller.model = {"name": "M", "version": 1}
    hosted.save()
    queued = hosted.submit_run(100, changes={0: {"controller": {"profile": "explorer"}}}).wait(60)
    assert queued.digest() == hosted.run(100).digest() == hosted.run(100, model=PLAIN).digest()
    assert named(queued) == named(hosted.run(100)) == ("M", 1, first.sha256)
    assert named(hosted.submit_run(100, model=second).wait(60))[1] == 2

    variants = {
        "same": {},
        "newer": {"controller.model": {"name": "M", "version": 2}},
        "baseline": {"controller.model": None},
    }
    batch = hosted.submit_batch([1], 100, variants=variants).wait(60)
    assert [found["version"] for found in batch.provenance["models"]] == [1, 2]
    assert batch.run(1, "newer").digest() == hosted.run(100, seed=1, model=second).digest()
    assert batch.run(1, "baseline").digest() == baseline

    hosted.controller.model = {"name": "M", "version": 3}
    hosted.save()
    with pytest.raises(rodent.ServiceError, match="no version 3 of a model named 'M'"):
        hosted.submit_run(100)


def test_a_model_that_goes_wrong_later_fails_only_its_own_run(project, hosted):
    reasons = {
        "too slow": onnx_models.HANGS,
        "ran out of memory": onnx_models.SWELLS,
        "step 51 is NaN": onnx_models.GIVES_NAN,
        r"answered \[9\]": onnx_models.GIVES_NINE,
    }
    jobs = {
        reason: hosted.submit_run(100, model=project.save_model("Faulty", content))
        for reason, content in reasons.items()
    }
    sound = hosted.submit_run(100, model=project.save_model("Sound", PLAIN))
    for reason, job in jobs.items():
        with pytest.raises(rodent.RodentError, match=f"It failed: .*{reason}"):
            job.wait(90)
    assert sound.wait(60).digest() == hosted.run(100, model=PLAIN).digest()
    assert hosted.submit_run(100).wait(60).digest() == hosted.run(100).digest()


def test_numbers_are_distinct_and_never_used_again(team, project):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: team.upload(), range(4)))
    assert sorted(reply.json()["number"] for reply in replies) == [1, 2, 3, 4]
    project.model("M").version().delete()
    assert [version.number for version in project.model("M").versions()] == [3, 2, 1]
    assert team.upload().json()["number"] == 5
    (deleted := project.model("M")).delete()
    assert project.models() == []
    with pytest.raises(rodent.ServiceError, match="no such thing"):
        deleted.version()
    assert team.upload().json()["number"] == 6


def test_a_used_version_stays_but_its_project_can_go(team, project, hosted):
    version = project.save_model("M", PLAIN)
    for use in (
        lambda copy: copy.submit_run(10, model=version),
        lambda copy: copy.submit_batch([1], 10, model=version),
        lambda copy: copy.run(10, model=version).save(),
    ):
        use(copy := hosted.save_as_new("Copy"))
        for delete in (version.delete, project.model("M").delete):
            with pytest.raises(rodent.ServiceError, match="has used this model") as refusal:
                delete()
            assert refusal.value.status == 409
        copy.delete("Copy")
    version.delete()
    hosted.run(10, model=project.save_model("M", PLAIN)).save()
    project.delete("Models")
    with team.deployment.sql() as db:
        assert not db.execute("select from models where project_id = %s", [project.id]).rowcount


def test_roles_the_rodent_scope_and_other_teams(deployment, team, project, hosted):
    version = project.save_model("M", PLAIN, weights={"w": [1.0]})
    path = f"/models/{version.details['model_id']}"
    reads = [team.models, path, *(f"{path}/versions{end}" for end in ("", "/1", "/1/onnx"))]
    stranger, narrow = Team(deployment), team.member("researcher", ["light"])
    for token, read, upload, delete in (
        (None, 401, 401, 401),
        (stranger.token, 404, 404, 404),
        (team.member("observer"), 200, 403, 403),
        (narrow, 200, 201, 403),
    ):
        http = deployment.http(token)
        assert {http.get(at).status_code for at in [*reads, f"{path}/versions/1/weights"]} == {read}
        assert team.upload(http=http).status_code == upload
        assert {http.delete(at).status_code for at in (path, f"{path}/versions/1")} == {delete}

    limited = deployment.login(narrow).project(project.id).experiment(hosted.id)
    with pytest.raises(rodent.ServiceError, match="do not hold: rodent"):
        limited.submit_run(10, model=version)
    with pytest.raises(rodent.ServiceError, match="do not hold: rodent"):
        limited.submit_batch([1], 10, model=version)
    limited.controller.model = {"name": "M", "version": 1}
    with pytest.raises(rodent.ServiceError, match="do not hold: rodent"):
        limited.save()

    theirs = stranger.project.create_experiment("Theirs", template="open_field")
    with pytest.raises(rodent.RodentError, match="only this project's"):
        theirs.submit_run(10, model=version)
    asked = {"model": {"name": "M", "version": 1}}
    reply = stranger.http.post(f"/experiments/{theirs.id}/runs", json=asked)
    assert reply.json()["code"] == "unknown-model"


def test_the_database_keeps_versions_unchanged_and_hidden(deployment, team, project, hosted):
    version = project.save_model("M", PLAIN)
    hosted.run(10, model=version).save()
    stranger, ours = Team(deployment), f"where project_id = '{project.id}'"

    def rows(token, query, service="gateway"):
        with deployment.sql(service) as db, db.transaction():
            if token:
                db.execute("select authenticate(%s)", [digest_of(token)])
            return db.execute(query).rowcount

    for table in ("models", "model_versions", "model_uses"):
        seen = [rows(t, f"select from {table} {ours}") for t in (team.token, stranger.token, None)]
        assert seen == [1, 0, 0]
    assert rows(None, f"select from model_versions {ours}", "worker") == 0
    for token in (stranger.token, team.member("researcher")):
        assert rows(token, f"delete from model_versions {ours}") == 0
    for query in (
        "update model_versions set about = '{}'",
        "update models set name = 'N'",
        "update models set last_number = 0",
        "delete from models",
        "delete from model_uses",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            rows(team.token, f"{query} {ours}")
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="never changes"):
        rows(None, f"update model_versions set onnx = '' {ours}", "admin")
    with pytest.raises(psycopg.errors.ForeignKeyViolation):
        rows(team.token, f"delete from model_versions {ours}")
    insert = """insert into model_versions (project_id, model_id, info, about, onnx)
        values ('{}', '{}', '0', '0', '')"""
    for claimed in (project.id, stranger.project.id):
        with pytest.raises(psycopg.Error, match="no such"):
            rows(stranger.token, insert.format(claimed, version.details["model_id"]))


def test_a_version_outlives_its_authors_account(deployment, team, project):
    team.upload(http=deployment.http(team.member("researcher")))
    with deployment.sql() as db:
        author = project.model("M").version().details["author"]
        db.execute("delete from accounts.users where email = %s", [author])
    assert project.model("M").version().details["author"] is None


def test_a_refused_upload_says_why_and_leaves_nothing(team, project):
    cases = [
        ({"onnx": b""}, "not an ONNX model"),
        ({"onnx": pickle.dumps(print)}, "not an ONNX model"),
        ({"onnx": bytes(limits.MODEL_BYTES + 1)}, "limit of 50 MB"),
        ({"onnx": model("action = RandomNormal<shape=[1,2]>()")}, "RandomNormal"),
        ({"onnx": model("action = Relu(obs)", observation="float[1,2]")}, "[1, 31]"),
        ({"onnx": model("action = Relu(obs)", "float[1,31]")}, "No output"),
        ({"name": " "}, "name"),
        ({"name": "a\0b"}, "name"),
        ({"about": "{"}, "JSON object"),
        ({"about": "[" * 100_000}, "JSON object"),
        ({"about": '{"dt": NaN}'}, "dt"),
        ({"about": '{"notes": "\\ud800"}'}, "notes"),
        ({"about": '{"\\ud800": 1}'}, "about"),
        ({"about": '{"sha256": "0"}'}, "sha256"),
        ({"about": json.dumps({"episode_length": 7})}, "episode_length is 100, not 7"),
        ({"wieghts": b"?"}, "the file `weights`"),
    ]
    for given, words in cases:
        reply = team.upload(**given)
        assert (reply.status_code, words in reply.json()["detail"]) == (422, True), reply.text
    for size in (limits.WEIGHTS_BYTES + 1, limits.MODEL_UPLOAD_BYTES):
        reply = team.upload(weights=bytes(size))
        assert (reply.status_code, reply.json()["code"]) == (413, "too-large")
    assert "Send a form" in team.http.post(team.models, json={}).json()["detail"]
    broken = {"content": b"?", "headers": {"Content-Type": "multipart/form-data; boundary=x"}}
    assert team.http.post(team.models, **broken).status_code == 400
    for given, words in (
        ({"weights": "weights.pt"}, "arrays of numbers"),
        ({"weights": {"w": object()}}, "arrays of numbers"),
        ({"training": "episodes"}, "open_log"),
        ({"dt": -1}, "dt"),
    ):
        with pytest.raises(rodent.RodentError, match=words):
            project.save_model("M", PLAIN, **given)
    assert project.models() == []


class Toucher:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_weights_are_stored_as_they_are_and_never_executed(team, project, tmp_path):
    pickled = Toucher(tmp_path / "ran")
    np.savez(archive := io.BytesIO(), w=np.array([pickled]))
    with zipfile.ZipFile(squeezed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("w.npy", bytes(1000))
    damaged = squeezed.getvalue()[:35] + b"\xff" + squeezed.getvalue()[36:]
    for content in (pickle.dumps(pickled), archive.getvalue(), damaged):
        assert team.upload(weights=content).json()["weights_sha256"] == sha256(content)
        with pytest.raises(rodent.RodentError, match="not plain arrays"):
            project.model("M").version().weights()
    assert not pickled.path.exists()
    with pytest.raises(rodent.RodentError, match="without its weights"):
        project.save_model("M", layers(), weights=False).weights()


def test_a_download_that_was_altered_is_caught(deployment, team, hosted, tmp_path):
    client = deployment.login(team.token)
    version = client.project(team.project.id).save_model("M", PLAIN, weights={"w": [1.0]})

    def alter(reply):
        reply._content = reply.read()[:-1] + b"?"

    client.connection.http.event_hooks["response"].append(alter)
    for use in (
        lambda: version.download(tmp_path / "m.onnx"),
        version.weights,
        lambda: hosted.run(10, model=version),
    ):
        with pytest.raises(rodent.RodentError, match="checksum"):
            use()
    assert list(tmp_path.iterdir()) == []
