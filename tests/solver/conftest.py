import pytest

from duels.reviews import solution


@pytest.fixture(scope="session")
def values():
    return solution.values()
