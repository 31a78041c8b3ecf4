import numpy as np
import pytest

from duels import value_table
from tests.support.races import together


@pytest.fixture
def builds(values, settings, tmp_path, monkeypatch):
    """An empty data folder, and a list that grows with each build."""
    settings.DATA_DIR, made = tmp_path, []
    monkeypatch.setattr(value_table, "build", lambda on_progress: made.append(1) or np.array(values))
    return made


@pytest.mark.django_db(transaction=True)
def test_it_is_built_once_however_many_ask_and_then_mapped(builds, values):
    together(*[value_table.table] * 3)
    mapped = value_table.table()
    assert (len(builds), mapped.flags.owndata, mapped.flags.writeable) == (1, False, False)
    assert np.array_equal(mapped, values)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-40], lambda data: b"\1" + data[1:]])
def test_a_damaged_file_is_built_again(builds, values, damage):
    value_table.table()
    value_table.path().write_bytes(damage(value_table.path().read_bytes()))
    assert np.array_equal(value_table.table(), values)
    assert (len(builds), value_table.load() is not None) == (2, True)


def test_a_table_that_cannot_be_saved_is_built_once_and_kept_in_memory(builds, values):
    value_table.path().with_suffix(".draft").mkdir()
    assert all(np.array_equal(value_table.table(), values) for _ in range(2))
    assert (len(builds), value_table.load()) == (1, None)
