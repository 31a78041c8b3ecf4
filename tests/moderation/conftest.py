import pytest

from tests.support.players import client_of


@pytest.fixture
def act(mod, django_capture_on_commit_callbacks):
    """Takes a measure in the admin, from the page of a row. Returns the last page."""

    def take(row, kind, target=None, by=None, **fields):
        page = f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/{kind}-{(target or row).pk}/"
        with django_capture_on_commit_callbacks(execute=True):
            return client_of(by or mod).post(page, {"reason": "Because <b>100%</b>"} | fields, follow=True)

    return take
