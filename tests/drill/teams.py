"""A team that works through the Python client, and remembers all that the deployment accepted."""

import time
import uuid

from pandas.testing import assert_frame_equal

import rodent
from rodent.client.connection import ServiceError

PATIENCE = 180
SEEDS, STEPS, LIVE_STEPS = range(1, 101), 1000, 20


def insisting(action):
    """Try again through an outage. Any other refusal, a 500 too, is a finding."""
    give_up_at = time.monotonic() + PATIENCE
    while True:
        try:
            return action()
        except ServiceError as error:
            if error.status not in (502, 503, 504) or time.monotonic() > give_up_at:
                raise
        time.sleep(0.3)


class Team:
    def __init__(self, lab, number):
        self.client = lab.login()
        self.project = self.client.create_project(f"Team {number}", template="light_dark_box")
        (self.hosted,) = self.project.experiments()
        self.lux = 100.0 + 1000 * number  # so that no two teams' results are alike
        self.notes, self.batches, self.runs = [], {}, {}
        self.live, self.live_steps, self.probes = self.hosted.live(steps=100_000), 0, 0

    def work(self, neighbour):
        self._save()
        local = rodent.experiment(self.hosted.to_dict())
        batch_key, run_key = uuid.uuid4().hex, uuid.uuid4().hex
        batch = insisting(lambda: self.hosted.submit_batch(SEEDS, STEPS, idempotency_key=batch_key))
        run = insisting(lambda: self.hosted.submit_run(STEPS, idempotency_key=run_key))
        self.batches[batch.id] = self.runs[run.id] = local
        self.live_steps += LIVE_STEPS
        assert self.live.step(LIVE_STEPS).step == self.live_steps
        assert insisting(self.project.models) == []
        self._pry(neighbour)
        insisting(lambda: batch.wait(PATIENCE))

    def _save(self):
        """A save whose answer was lost may or may not have been made, so it looks first."""
        self.lux += 1

        def save():
            self.hosted.reload()
            if self.hosted.stimuli["lamp"].intensity != self.lux:
                self.hosted.stimuli["lamp"].intensity = self.lux
                self.hosted.save(note=str(self.lux))

        insisting(save)
        self.notes.append(str(self.lux))

    def _pry(self, other):
        paths = [f"/projects/{other.project.id}/audit", f"/experiments/{other.hosted.id}"]
        paths += [f"/batches/{name}/results" for name in list(other.batches)[-1:]]
        paths += [f"/runs/{name}/recording" for name in list(other.runs)[-1:]]
        for path in paths:
            try:
                insisting(lambda path=path: self.client.connection.request("GET", path))
            except ServiceError as refusal:
                self.probes += refusal.status == 404
                if refusal.status == 404:
                    continue
            raise AssertionError(f"Another team's {path} was not hidden.")

    def check(self):
        """Everything accepted is there once, and equals the same work done locally."""
        assert [project.id for project in self.client.projects()] == [self.project.id]
        assert [version["note"] for version in self.hosted.versions()][-2::-1] == self.notes
        assert sorted(batch.id for batch in self.project.batches()) == sorted(self.batches)
        assert sorted(run["id"] for run in self.project.runs()) == sorted(self.runs)
        for name, local in self.batches.items():
            table = self.project.batch(name).wait(PATIENCE).to_dataframe()
            assert_frame_equal(
                table, local.run_batch(SEEDS, STEPS).to_dataframe(), check_exact=True
            )
        for name, local in self.runs.items():
            assert self.project.run(name).digest() == local.run(STEPS).digest()
        untouched = rodent.experiment("light_dark_box").run(self.live_steps)
        assert self.live.save().digest() == untouched.digest()
        self.live.end()
