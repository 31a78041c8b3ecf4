import pytest

from tests.support.programs import Api, make_program


@pytest.fixture
def robi(ana):
    """A program of Ana's."""
    return make_program("Robi", ana)


@pytest.fixture
def api(robi):
    return Api(robi)
