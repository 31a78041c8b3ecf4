import pytest

from duels import value_table


@pytest.fixture(scope="session")
def values():
    return value_table.table()
