import pytest

from duels import solution


@pytest.fixture(scope="session")
def values():
    return solution.values()
