import pytest

import rodent


@pytest.fixture
def read(tmp_path):
    """Saves some bytes or text, and reads them as a track."""

    def save_and_read(content, name="walk.csv", **options):
        (path := tmp_path / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return rodent.read_track(path, **options)

    return save_and_read
