"""What an earlier release stored opens whole. Mend a failure by a migration, never in a sample."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from rodent_infra.backups import restore
from tests.stored import contents
from tests.support.deployment import Deployment

EXPECTED = {
    index.with_name(name): expected
    for index in sorted(Path(__file__).parent.glob("*/expected.json.gz"))
    for name, expected in json.loads(gzip.decompress(index.read_bytes())).items()
}
BACKUPS = [path for path in EXPECTED if path.suffix == ".zip"]


def losses(found, expected, place=""):
    """Yield where something is missing or changed. A later release may add fields."""
    if isinstance(expected, dict) and isinstance(found, dict):
        for key, value in expected.items():
            yield from losses(found.get(key, "<missing>"), value, f"{place}/{key}")
    elif isinstance(expected, list) and isinstance(found, list | tuple):
        if len(found) != len(expected):
            yield f"{place} has {len(found)} items, not {len(expected)}"
        for number, pair in enumerate(zip(found, expected, strict=False)):
            yield from losses(*pair, f"{place}/{number}")
    elif found != expected:
        yield f"{place} is {found!r:.80}, not {expected!r:.80}"


def named(path):
    return f"{path.parent.name}/{path.name}"


def test_a_loss_is_noticed():
    assert BACKUPS
    assert list(losses({"a": [1], "new": 0}, {"a": [2, 3], "b": None})) == [
        "/a has 1 items, not 2",
        "/a/0 is 1, not 2",
        "/b is '<missing>', not None",
    ]


@pytest.mark.parametrize("path", [path for path in EXPECTED if path not in BACKUPS], ids=named)
def test_a_file_opens_whole(path, tmp_path):
    copy = shutil.copytree(path.parent, tmp_path / "samples") / path.name
    assert not list(losses(contents.of_file(copy), EXPECTED[path]))


@pytest.mark.parametrize("path", BACKUPS, ids=named)
def test_a_backup_restores_whole(path, tmp_path):
    deployment = Deployment(tmp_path)
    with deployment.stack.database() as admin:
        restore(admin, path, replace=False)
    with deployment as lab:
        assert not list(losses(contents.of_deployment(lab, tmp_path), EXPECTED[path]))
