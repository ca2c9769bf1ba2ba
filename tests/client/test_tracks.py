import pytest

import rodent
from tests.support.tracks import track_of, walk_as_deeplabcut


@pytest.fixture
def project(deployment, team):
    return deployment.login(team.lead.token).project(team.id)


def test_a_file_is_imported(project, team, tmp_path):
    hosted = project.experiment(team.experiment_id)
    (file := tmp_path / 'rått "7".csv').write_bytes(walk_as_deeplabcut())
    run = hosted.import_track(file, fps=10, cm_per_pixel=0.25, max_gap_s=3)
    assert run.summary()["distance_cm"] == pytest.approx(50)
    assert run.title.startswith("Two rooms (real, rått ")
    assert run.review_link(step=4).endswith(f"/runs/{run.id}?step=4")
    table = rodent.compare(real=project.run(run.id), simulated=hosted.run(steps=20))
    assert table.loc["duration_s"].tolist() == [10, 2]

    with pytest.warns(rodent.RodentWarning, match="is left out"):
        hosted.import_track(file, fps=10, cm_per_pixel=0.45)
    with pytest.raises(rodent.RodentError, match="Did you mean 'fps'"):
        hosted.import_track(file, fsp=10)
    with pytest.raises(rodent.RodentError, match="Cannot read"):
        hosted.import_track(tmp_path / "absent.csv")
    hosted.arena.width = 120
    with pytest.raises(rodent.RodentError, match="Call save"):
        hosted.import_track(file, fps=10, cm_per_pixel=0.25)


def test_a_track_analysed_here_is_saved_as_real_with_no_scope(deployment, project, team):
    client = deployment.login(team.add("researcher", []).token)
    hosted = client.project(team.id).experiment(team.experiment_id)
    run = hosted.analyse(track_of([0, 0.1, 0.45, 1], [10, 12, 20, 30], 50)).save()
    (listed,) = project.runs()
    assert (listed["origin"], listed["simulated"], listed["seed"]) == ("uploaded", False, None)
    stored = project.run(run.id)
    assert stored.to_dataframe()["time"].tolist() == [0, 0.1, 0.45, 1]
    assert stored.summary() == run.summary()
    with pytest.raises(rodent.ServiceError, match="follows a recorded track"):
        client.project(team.id).continue_live(run.id, step=2)
