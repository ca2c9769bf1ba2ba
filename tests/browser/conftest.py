import pytest

from tests.support.browser import Visitor, chromium
from tests.support.team import team  # noqa: F401


@pytest.fixture(scope="module")
def browser():
    """For one file at a time: while Playwright is open, no other test can start an event loop."""
    with chromium() as launched:
        yield launched


@pytest.fixture
def visitor(browser, deployment):
    """Makes visitors. An error in any console fails the test, a blocked script or style too."""
    made = []

    def visit(person=None, **options):
        made.append(Visitor(browser, deployment, person, **options))
        return made[-1]

    yield visit
    for one in made:
        one.context.close()
    assert [error for one in made for error in one.errors] == []
