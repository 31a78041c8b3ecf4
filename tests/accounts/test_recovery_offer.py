import pytest

from accounts.models import Notice
from accounts.notices.inbox import forget_old
from config.web import addresses
from tests.support import coach
from tests.support.duels import PLAIN, quick_win
from tests.support.passkeys import device_of
from tests.support.players import client_of, make_player, with_address

OFF, PRINTED = (f"django.core.mail.backends.{name}.EmailBackend" for name in ("dummy", "console"))


@pytest.fixture
def play(settings, django_capture_on_commit_callbacks):
    """Plays duels, and returns how many offers the player then has."""
    settings.PUBLIC_URL = "https://duelo.example.org"

    def play(player, duels):
        for _ in range(duels):
            with django_capture_on_commit_callbacks(execute=True):
                quick_win(player, make_player())
        return Notice.objects.filter(player=player, kind="recovery_offer").count()

    return play


def test_the_offer_comes_after_the_third_duel_and_never_again(clock, play, ana):
    assert [play(ana, 2), play(ana, 1), play(ana, 1)] == [0, 1, 1]
    inbox = client_of(ana).get("/inbox/").text
    assert ("add a passkey or an e-mail address." in inbox, 'href="/account/#logging-in"' in inbox) == (True, True)
    clock.run(days=91)
    forget_old()
    assert play(ana, 1) == 0


def test_a_duel_against_a_bot_counts(play, ana, django_capture_on_commit_callbacks):
    play(ana, 2)
    with django_capture_on_commit_callbacks(execute=True):
        coach.against_a_bot(ana, PLAIN)
    assert play(ana, 0) == 1


@pytest.mark.parametrize(
    ("prepare", "offers"), [(with_address, 0), (device_of, 0), (lambda player: with_address(player, verified=False), 1)]
)
def test_whoever_has_a_way_back_gets_no_offer(play, ana, prepare, offers):
    prepare(ana)
    assert play(ana, 3) == offers


def test_a_site_without_mail_offers_only_a_passkey_even_to_a_player_with_an_address(settings, play, ana):
    settings.EMAIL_BACKEND = OFF
    play(with_address(ana), 3)
    assert str(Notice.objects.get(kind="recovery_offer")) == "In case you forget your password, add a passkey."


def test_on_a_club_night_the_offer_waits_because_neither_would_work(settings, monkeypatch, play, ana):
    settings.PUBLIC_URL, settings.EMAIL_BACKEND = "", PRINTED
    monkeypatch.setattr(addresses, "listening_at", "http://0.0.0.0:8000")
    assert play(ana, 4) == 0
    settings.PUBLIC_URL = "https://duelo.example.org"
    assert play(ana, 1) == 1
