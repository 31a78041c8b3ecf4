import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.duels import PLAIN, moves
from tests.support.players import make_player
from tests.support.services import wait_for
from tests.support.sockets import Socket, at_table, post
from tests.support.tournaments import duels_in_play, opened, started


def watching(site, tournament, player=None, **options):
    return Socket(site, f"/ws/tournaments/{tournament.pk}/", player, **options)


def test_the_page_follows_joins_the_start_and_each_card(site):
    tournament, late = opened(1), make_player()
    with (
        watching(site, tournament, tournament.organiser) as organiser,
        watching(site, tournament, language="es") as stranger,
    ):
        organiser.until("needs two players")
        post(site, f"/tournaments/{tournament.pk}/join/", late)
        organiser.until("Start round 1")
        post(site, f"/tournaments/{tournament.pk}/start/", tournament.organiser)
        stranger.until("Ronda 1 de 1")
        moves(duels_in_play(tournament)[0], late, *PLAIN[:5])
        stranger.until("3/13")
    assert "formaction" not in stranger.html.replace(f'formaction="/tournaments/{tournament.pk}/join/"', "")


def test_a_pairing_is_told_on_every_page_that_opens_until_the_player_has_been_to_the_table(site):
    tournament = started(2)
    (duel,) = duels_in_play(tournament)
    for path in ("/ws/", "/ws/lobby/"):
        with Socket(site, path, duel.host) as page:
            assert f'data-thread="tournament-{tournament.pk}"' in page.next("notice")["html"]
    with at_table(site, duel, duel.host) as table:
        table.drain()
        wait_for(lambda: duel.host.notices.get(kind="paired").read)
    with Socket(site, "/ws/", duel.host) as later:
        later.drain()
    assert "notice" not in {frame["type"] for frame in table.frames + later.frames}


def test_a_tournament_that_does_not_exist_closes_the_socket(site):
    with Socket(site, f"/ws/tournaments/{10**30}/") as socket, pytest.raises(ConnectionClosed, match="4404"):
        socket.next("never")
