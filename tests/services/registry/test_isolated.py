import json
import signal
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

import rodent
from rodent.training.isolated import IsolatedPolicy
from rodent.training.model_check import check_model
from tests.services.registry.onnx_models import HANGS, SOUND, SWELLS


def isolated(content):
    return closing(IsolatedPolicy(content, check_model(content).model_dump(), {"type": "onnx"}))


@pytest.mark.parametrize("kind", ["scalar", "double"])
def test_unusual_shapes_and_types_act_as_they_do_in_process(exp, kind):
    with isolated(SOUND[kind]) as policy:
        assert exp.run(200, model=policy).digest() == exp.run(200, model=SOUND[kind]).digest()


def test_it_starts_afresh_after_a_failure(exp):
    with isolated(SWELLS) as policy:
        before = exp.run(40, model=policy).digest()
        with pytest.raises(rodent.RodentError, match="memory"):
            exp.run(60, model=policy)
        assert exp.run(40, model=policy).digest() == before


def test_a_hung_model_ends_with_nobody_to_end_it():
    code = """import json, sys; from rodent.training import model_process as process
process.LAST_RESORT_SECONDS = 1; process.serve(json.loads(sys.argv[1]))"""
    done = subprocess.run(
        [sys.executable, "-c", code, json.dumps(check_model(HANGS).model_dump())],
        input=HANGS + np.float32([[0] * 31, [0.5] * 31]).tobytes(),
        capture_output=True,
        timeout=60,
    )
    ready_and_one_answer = b"!" + np.float32([0, 1]).tobytes()
    assert (done.returncode, done.stdout) == (-signal.SIGPROF, ready_and_one_answer)
