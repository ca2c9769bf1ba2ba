"""All that a user can read from each stored format, as plain values."""

import hashlib
import json

import rodent

KEEPER = "keeper@lab.example"


def plain(table):
    return json.loads(table.to_json(orient="columns", double_precision=15))


def of_run(run):
    rows = {name: list(values.values()) for name, values in plain(run.to_dataframe()).items()}
    checksums = {
        n: hashlib.sha256(json.dumps(v).encode()).hexdigest()[:12] for n, v in rows.items()
    }
    about = {"provenance": run.provenance, "summary": run.summary(), "events": run.events}
    return about | {"columns": checksums}


def of_study(result):
    return {"record": result.to_dict(), "animals": plain(result.to_dataframe())}


def of_file(path):
    kind = path.name.split(".")[0]
    if kind in ("experiment", "fitted"):
        return rodent.experiment(path).to_dict()
    if kind == "study":
        return rodent.study(path).plan.model_dump(mode="json")
    if kind == "study_result":
        return of_study(rodent.StudyResult.from_dict(json.loads(path.read_bytes())))
    if kind == "episodes":
        log = rodent.open_log(path)
        rows = [log.episode(number).to_dataframe() for number in range(len(log))]
        return {"table": plain(log.to_dataframe()), "ends": [float(r.x.iloc[-1]) for r in rows]}
    return of_run(rodent.load_run(path))


def of_deployment(lab, scratch):
    """Only the keeper's one project."""
    (project,) = lab.login(lab.new_user(KEEPER)[1]).projects()
    (hosted,) = project.experiments()
    versions = [version for model in project.models() for version in model.versions()]
    return {
        "name": project.name,
        "members": project.members(),
        "audit": project.audit(),
        "document": hosted.to_dict(),
        "versions": hosted.versions(),
        "differences": hosted.differences(),
        "runs": [of_run(project.run(run["id"])) for run in project.runs()],
        "batches": [plain(batch.wait(5).to_dataframe()) for batch in project.batches()],
        "studies": [of_study(study.wait(5)) for study in project.studies()],
        "fits": [fit.wait(5).to_dict() for fit in project.fits()],
        "models": [
            hashlib.sha256(version.download(scratch / "model.onnx").read_bytes()).hexdigest()
            for version in versions
        ],
    }
