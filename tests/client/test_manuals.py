"""The examples that need a deployment, and the table of error codes."""

import os
import re
import subprocess
from pathlib import Path

import pandas as pd

import rodent

ROOT = Path(__file__).parents[2]


def examples(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE))


def test_the_python_examples_run(deployment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = examples("hosted.md", "py").replace("https://lab.example", deployment.url)
    exec(code.replace("TOKEN", deployment.new_user()[1]), names := {})
    with names["client"]:
        assert (names["hosted"].version, len(names["table"]), len(names["batch"])) == (3, 100, 40)


def test_the_curl_walk_through_runs(deployment, tmp_path):
    given = {"URL": deployment.url, "TOKEN": deployment.new_user()[1], "no_proxy": "*"}
    command = ["bash", "-euo", "pipefail", "-c", examples("rest.md", "bash")]
    subprocess.run(command, cwd=tmp_path, env=os.environ | given, check=True, timeout=120)
    assert len(pd.read_csv(tmp_path / "results.csv")) == 100
    assert rodent.load_run(tmp_path / "run.parquet").provenance["seed"] == 17
    assert "slow" in (tmp_path / "report.html").read_text("utf-8")
    assert rodent.load_run(tmp_path / "rat7.nwb").summary()["distance_cm"] == 20


def test_every_code_that_a_user_can_meet_is_in_the_table():
    sources = [*(ROOT / "services").rglob("*.py"), *(ROOT / "infra").rglob("*.sql")]
    raised = r"""(?:Problem|refuse)\(\s*\w+,\s*["']([a-z-]+)["']"""
    codes = {code for path in sources for code in re.findall(raised, path.read_text("utf-8"))}
    listed = re.findall(r"`([a-z-]+)`", (ROOT / "docs" / "rest.md").read_text("utf-8"))
    assert codes - set(listed) == {"not-through-gateway", "forbidden"}  # these are internal
