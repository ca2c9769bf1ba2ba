import pytest

from rodent_infra.cli import main
from tests.conftest import Finished


@pytest.fixture
def server(capsys):
    """Runs `rodent-server` with some arguments."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return Finished(stopped.value.code, out, " ".join(err.split()))

    return run
