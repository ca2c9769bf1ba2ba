"""Studies and fits on the workers, against the same done here."""

import json

import pytest

import rodent
from rodent.studies.result import FILES
from tests.studies.conftest import small_study
from tests.support.team import ok, refusal

SCRIPT = "=1+1<script>alert(1)</script>"


@pytest.fixture
def project(deployment, team):
    return deployment.login(team.lead.token).project(team.id)


@pytest.fixture
def field(project):
    return project.create_experiment("Field", document=small_study()["experiment"])


@pytest.fixture
def untreated(project):
    return project.create_experiment("Untreated", template="open_field")


def filmed(exp, path, seed):
    rows = exp.run(900, seed=seed).to_dataframe()
    rows.loc[300:330, ["x", "z"]] = float("nan")  # too long a gap to bridge
    rows[["time", "x", "z"]].rename(columns={"z": "y"}).to_csv(path, index=False)
    return path


def test_a_study_gives_the_local_result_and_files(project, field, team, tmp_path):
    design = small_study(name=SCRIPT, power={"sizes": [4, 8], "replicates": 100, "pool": 4200})
    design["groups"][1]["name"] = SCRIPT
    (file := tmp_path / "study.json").write_text(json.dumps(design))
    job = field.submit_study(file, idempotency_key="once")
    assert field.submit_study(design, idempotency_key="once").id == job.id
    local = rodent.study(design | {"experiment": field}).run()
    assert job.wait(120).to_dict() == local.to_dict()
    assert job.details["animals_done"] == job.details["animals_total"] == 8400
    assert [one.id for one in project.studies()] == [project.study(job.id).id]

    served = {name: team.http.get(f"/studies/{job.id}/files/{name}") for name in FILES}
    assert {name: reply.content for name, reply in served.items()} == {
        name: local.file(name) for name in FILES
    }
    report = served["report.html"]
    assert report.headers["Content-Security-Policy"].startswith("sandbox; default-src 'none';")
    assert "<script" not in report.text
    assert f"\n'{SCRIPT}," in served["animals.csv"].text
    assert served["animals.csv"].headers["Content-Disposition"].startswith("attachment")

    used = project.quotas()["storage_bytes"]["used"]
    job.delete()
    assert used - project.quotas()["storage_bytes"]["used"] > sum(
        len(reply.content) for reply in served.values()
    )
    assert [entry["action"] for entry in project.audit()][:2] == [
        "study.deleted",
        "study.submitted",
    ]


def test_a_faulty_study_is_refused_with_its_place(project, field, tmp_path):
    (file := tmp_path / "study.json").write_text('{"groups":\n [{"name": "alone"}]}')
    with pytest.raises(rodent.InvalidExperiment, match="Line 2"):
        field.submit_study(file)
    with pytest.raises(rodent.InvalidExperiment) as raised:
        field.submit_study(small_study(readouts=["distance_cm", "distanse"]))
    assert [found.pointer for found in raised.value.diagnostics] == ["/readouts/1"]
    field.steps = 700
    with pytest.raises(rodent.RodentError, match="Call save"):
        field.submit_study(small_study())
    assert project.studies() == []


def test_a_fit_is_the_local_one_and_changes_nothing(project, untreated, team, tmp_path):
    files = [filmed(untreated, tmp_path / f"rat{seed}.csv", seed) for seed in (1, 2, 3)]
    tracks = [rodent.read_track(file, unit="cm", smooth_s=0.5, rate_hz=2) for file in files]
    imported = [untreated.import_track(file, unit="cm") for file in files[:2]]
    job = untreated.submit_fit([imported[0], tracks[2]], held_out=imported[1].id, seed=5)
    local = untreated.fit([tracks[0], tracks[2]], held_out=tracks[1], seed=5)
    fitted = job.wait(240)
    assert fitted.to_dict() == local.to_dict()
    assert [(one.file, one.simulated, one.held_out) for one in fitted.controller.fit.tracks] == [
        ("rat1.csv", False, False),
        ("rat3.csv", False, False),
        ("rat2.csv", False, True),
    ]
    result = ok(team.http.get(f"/fits/{job.id}/result"))
    assert result["report"] == result["document"]["controller"]["fit"]
    assert project.fit(job.id).details["progress"] == 1
    assert [one.id for one in project.fits()] == [job.id]

    untreated.reload()
    assert (untreated.version, untreated.controller.fit) == (1, None)
    untreated.controller, untreated.rat = fitted.controller, fitted.rat
    assert untreated.save().fit_report().equals(local.fit_report())


def test_runs_that_cannot_be_fitted_to_say_why(project, untreated, team, tmp_path):
    file = filmed(untreated, tmp_path / "rat.csv", 1)
    plain, again = (untreated.import_track(file, unit="cm") for _ in range(2))
    with pytest.raises(rodent.RodentError, match=r"'rat\.csv' was imported with smoothing"):
        untreated.submit_fit(untreated.import_track(file, unit="cm", smooth_s=0.2)).wait(60)
    with pytest.raises(rodent.RodentError, match="both fitted to and held out"):
        untreated.submit_fit(plain, held_out=again).wait(60)
    with pytest.raises(rodent.RodentError, match=r"run-.*simulated.*too little to fit to"):
        untreated.submit_fit(untreated.run(20)).wait(60)
    with pytest.raises(rodent.ServiceError, match="named twice"):
        untreated.submit_fit([plain, plain.id])
    with pytest.raises(rodent.RodentError, match=r"read_track.*not 'rat\.csv'"):
        untreated.submit_fit("rat.csv")

    linked = project.create_experiment("Linked", template="home_cage_open_field")
    reply = team.http.post(f"/experiments/{linked.id}/fits", json={"runs": [plain.id]})
    assert refusal(reply) == (422, "invalid-request")
    assert "one arena" in reply.text
