"""Answers observations with a model, with its memory capped. `isolated` starts this as a process.

Standard input holds the model and then observations; each answer is its output as 64-bit floats.
"""

import json
import sys
from typing import Any

import numpy as np

from rodent.training.model_check import open_session
from rodent.training.model_probe import cap_memory


def serve(info: dict[str, Any]) -> None:
    source, given, answers = info["input"], sys.stdin.buffer, sys.stdout.buffer
    content = given.read(info["size_bytes"])
    cap_memory(len(content))
    session = open_session(content)
    while observation := given.read(4 * source["shape"][-1]):
        values = (
            np.frombuffer(observation, np.float32).astype(source["dtype"]).reshape(source["shape"])
        )
        (answer,) = session.run([info["output"]["name"]], {source["name"]: values})
        answers.write(answer.astype(np.float64).reshape(info["output"]["shape"]).tobytes())
        answers.flush()


if __name__ == "__main__":
    serve(json.loads(sys.argv[1]))
