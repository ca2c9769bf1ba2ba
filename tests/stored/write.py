"""`python -m tests.stored.write NAME` adds a set of samples. A set is never changed afterwards."""

import gzip
import json
import sys
import tempfile
from pathlib import Path

import rodent
from rodent_infra.backups import back_up
from tests.services.registry.onnx_models import SOUND
from tests.stored import contents
from tests.support.deployment import Deployment

READING = {"fps": 10, "cm_per_pixel": 0.25}
ANIMAL = {
    "subject": {"subject_id": "sample", "species": "Rattus norvegicus", "sex": "U", "age": "P90D"},
    "session_start": "2025-03-14T09:30:00+01:00",
}
DESIGN = {
    "groups": [
        {"name": "placebo", "overrides": {"treatment.condition": "placebo"}},
        {"name": "dosed"},
    ],
    "animals": 3,
    "readouts": ["distance_cm", "centre_latency_s"],
    "power": {"sizes": [3], "pool": 100, "replicates": 100},
}


def treated(preset):
    exp = rodent.experiment(preset)
    effect = {"factors": {"run_speed": 1.5}, "onset_s": 5, "half_life_s": 60}
    exp.treatment = {"condition": "medicine", "dose": 2, "unit": "mg/kg", "effect": effect}
    exp.steps, exp.simulation.bin_s, exp.notes = 400, 20, "A sample. Größe: 大"
    return exp


def write_track(path):
    """A stand-in for a tracker's file, with a gap that is too long to bridge."""
    rows = rodent.experiment("open_field").run(600).to_dataframe()
    pixels = rows[[]].assign(frame=rows.step, x=4 * rows.x, y=4 * rows.z).round(1)
    pixels.drop(range(100, 120)).to_csv(path, index=False)


def write_files(folder, track):
    linked, field = treated("home_cage_open_field"), treated("open_field")
    linked.rat.start = linked.document.place_of(linked.triggers["to_field"])[0].rect[:2]
    linked.repair(unsafe=True)
    linked.save(folder / "experiment.linked.json")
    treated("complex_habitat").save(folder / "experiment.habitat.json")
    field.fit(track).save(folder / "fitted.json")
    run = linked.run(60, changes={20: {"controller": {"profile": "explorer"}}})
    for suffix in ("parquet", "json", "csv"):
        run.export(folder / f"run.{suffix}")
    field.analyse(track).export(folder / "track.parquet")
    field.analyse(track).export(folder / "track.nwb", **ANIMAL)
    (folder / "study.json").write_text(json.dumps(DESIGN | {"experiment": "experiment.field.json"}))
    field.save(folder / "experiment.field.json")
    result = rodent.study(folder / "study.json").run()
    (folder / "study_result.json").write_text(json.dumps(result.to_dict()))
    env = field.training_env(max_steps=20, start="random", log=folder / "episodes")
    for seed in range(3):
        env.reset(seed=seed)
        for _ in range(20):
            env.step([0.3, 0.8])
    env.close()


def fill(lab, scratch):
    project = lab.login(lab.new_user(contents.KEEPER)[1]).create_project("Größe")
    project.add_member("invited@lab.example", scopes=["light"])
    hosted = project.create_experiment("Field", document=treated("open_field").to_dict())
    hosted.stimuli["room_light"].intensity = 200
    hosted.save(note="Brighter")
    hosted.submit_batch([1, 2], variants={"dim": {"stimuli.room_light.intensity": 30}}).wait(60)
    hosted.submit_run(50).wait(60)
    hosted.submit_fit([hosted.import_track(scratch / "rat.csv", **READING)]).wait(120)
    hosted.submit_study(DESIGN).wait(60)
    (scratch / "model.onnx").write_bytes(SOUND["continuous"])
    project.save_model("Drifter", scratch / "model.onnx")


if __name__ == "__main__":
    (folder := Path(__file__).with_name(sys.argv[1])).mkdir()
    with tempfile.TemporaryDirectory() as name, Deployment(scratch := Path(name)) as lab:
        write_track(scratch / "rat.csv")
        write_files(folder, rodent.read_track(scratch / "rat.csv", **READING))
        files = [path for path in sorted(folder.iterdir()) if ".meta." not in path.name]
        expected = {path.name: contents.of_file(path) for path in files}
        fill(lab, scratch)
        expected["backup.zip"] = contents.of_deployment(lab, scratch)
        back_up(lab.stack.admin, folder / "backup.zip")
    (folder / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode(), mtime=0))
