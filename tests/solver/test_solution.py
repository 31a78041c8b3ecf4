import numpy as np
import pytest

from duels.reviews import solution
from tests.support.races import together


@pytest.fixture
def builds(values, settings, tmp_path, monkeypatch):
    """An empty data folder, and a list that grows with each build."""
    settings.DATA_DIR, made = tmp_path, []
    monkeypatch.setattr(solution, "build", lambda on_progress: made.append(1) or np.array(values))
    return made


@pytest.mark.django_db(transaction=True)
def test_it_is_built_once_however_many_ask_and_then_mapped(builds, values):
    together(*[solution.values] * 3)
    mapped = solution.values()
    assert (len(builds), mapped.flags.owndata, mapped.flags.writeable) == (1, False, False)
    assert np.array_equal(mapped, values)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-40], lambda data: b"\1" + data[1:]])
def test_a_damaged_file_is_built_again(builds, values, damage):
    solution.values()
    solution.path().write_bytes(damage(solution.path().read_bytes()))
    assert np.array_equal(solution.values(), values)
    assert (len(builds), solution.load() is not None) == (2, True)


def test_a_table_that_cannot_be_saved_is_built_once_and_kept_in_memory(builds, values):
    solution.path().with_suffix(".draft").mkdir()
    assert all(np.array_equal(solution.values(), values) for _ in range(2))
    assert (len(builds), solution.load()) == (1, None)
