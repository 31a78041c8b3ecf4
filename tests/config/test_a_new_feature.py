"""tests/support/sample_feature works by being installed."""

import pytest
from django.conf import settings
from django.test import override_settings

from accounts.notices.inbox import notify
from accounts.players.data import erase
from config.discovery import app_modules, defined_in
from config.operations import audit
from duels.models import Duel, Status, Tally
from duels.models.terms import Terms
from duels.reviews.cards import backlog, review_backlog
from duels.selectors.duels import load
from duels.selectors.viewing import view_of
from duels.services.seating import create, seat_both
from lobby.admission.checks import duels_with_people
from lobby.selectors import read_shared_contents
from lobby.services import rematches
from tests.support.downloads import export
from tests.support.duels import EXAMPLE, LOSING, WINNING, moves, refused
from tests.support.players import client_of, strength_of
from tests.support.sample_feature.kinds import SEALED
from tests.support.sample_feature.player_data import erased


@pytest.fixture(scope="module", autouse=True)
def _installed():
    with override_settings(DUELO_APPS=[*settings.DUELO_APPS, "tests.support.sample_feature"]):
        defined_in.cache_clear()
        app_modules("receivers")
        yield
    defined_in.cache_clear()


@pytest.fixture
def seated(ana, beto):
    duel = seat_both(ana, beto, Terms(), SEALED)
    Duel.objects.filter(pk=duel.pk).update(seed=EXAMPLE["seed"])
    return duel


@pytest.fixture
def over(seated, ana, beto):
    return moves(moves(seated, ana, *WINNING), beto, *LOSING)


def test_its_data_is_downloaded_and_erased_while_the_name_is_still_there(ana):
    assert export(ana)["sample"] == "ANA"
    erase(ana)
    assert erased[-1] == "Ana"


def test_it_hears_of_a_duels_end_after_the_results_and_its_notice_has_its_text(over, ana):
    assert "2 results with Beto." in client_of(ana).get("/inbox/").text


def test_a_notice_that_no_app_declares_is_refused_at_once(ana):
    with pytest.raises(LookupError, match="typo"):
        notify(ana.pk, "typo")


def test_an_unlisted_kind_is_not_in_the_lobby_or_the_limit_on_cards(seated, ana):
    moves(seated, ana, "roll")
    assert (read_shared_contents().in_play, duels_with_people(ana)) == ((), [])


def test_an_unrated_uncounted_kind_leaves_strength_statistics_and_histories_alone(over, ana, client):
    assert (strength_of(ana), Tally.objects.exists()) == (1500, False)
    assert over.pk not in client.get("/players/Ana/duels/").text + client_of(ana).get("/").text


def test_a_missed_first_roll_calls_off_a_kind_that_does_not_reopen(clock, seated, ana):
    moves(seated, ana, *WINNING)
    clock.run(minutes=30)
    assert (load(seated.pk).status, load(seated.pk).player_ids) == (Status.VOID, seated.player_ids)


@pytest.mark.parametrize("page", ["", "record.json", "replay/", "retry/host/2/"])
def test_a_sealed_duel_is_revealed_only_to_whom_its_kind_says(over, ana, beto, page):
    def is_shown_to(viewer):
        answer = client_of(viewer).get(f"/duels/{over.pk}/{page}")
        return answer.status_code == 200 and (bool(page) or EXAMPLE["seed"] in answer.text)

    assert [is_shown_to(viewer) for viewer in (ana, beto, None)] == [True, False, False]


def test_the_seed_of_a_sealed_duel_is_in_no_download_and_not_on_the_fairness_page(over, beto, client):
    assert EXAMPLE["seed"] not in str(export(beto)) + client.get("/fairness/", {"duel": over.pk}).text


def test_a_spectator_of_a_sealed_duel_sees_its_result_and_no_round(over, client):
    view = view_of(over, None)
    assert (view.own.card.rounds, view.other.card.rounds) == ((), ())
    assert 'data-result="win"' in client.get(over.get_absolute_url()).text


def test_reviews_and_the_audit_read_a_sealed_duel(over):
    review_backlog()
    assert (backlog().count(), list(audit.findings(lambda *progress: None))) == (0, [])


def test_the_fairness_page_checks_a_sealed_duel_for_whom_it_is_revealed(over, ana):
    assert EXAMPLE["seed"] in client_of(ana).get("/fairness/", {"duel": over.pk}).text


def test_both_players_of_a_sealed_duel_see_both_cards(over, beto):
    assert len(view_of(over, beto.pk).other.card.rounds) == 13


def test_nobody_takes_the_free_seat_of_a_kind_that_is_not_open(ana, beto):
    duel = create(Duel(kind=SEALED.name, rated=False), ana)
    client_of(beto).post(f"/duels/{duel.pk}/join/")
    client_of(ana).post(f"/duels/{duel.pk}/bots/pip/")
    client_of(ana).post(f"/duels/{duel.pk}/invitations/new/", {"invite": "Beto"})
    assert (load(duel.pk).guest, beto.notices.count(), view_of(duel, ana.pk).bot_may_sit) == (None, 0, False)


def test_a_kind_that_is_not_open_has_no_rematch(over, ana):
    assert client_of(ana).get(f"/duels/{over.pk}/rematch/").text == ""
    with refused("no_rematch"):
        rematches.offer(over, ana)


def test_a_module_whose_own_import_fails_is_not_passed_over(tmp_path, monkeypatch, settings):
    (tmp_path / "broken_app").mkdir()
    (tmp_path / "broken_app/jobs.py").write_text("import no_such_library")
    monkeypatch.syspath_prepend(tmp_path)
    settings.DUELO_APPS = ["broken_app"]
    assert app_modules("management.audit") == []
    with pytest.raises(ModuleNotFoundError, match="no_such_library"):
        app_modules("jobs")
