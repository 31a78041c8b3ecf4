"""What follows a player from page to page."""

from datetime import timedelta

import pytest
from django.utils import timezone
from websockets.exceptions import ConnectionClosed

from duels.models import Duel, Status
from duels.selectors.duels import load
from duels.services.rulings import close_table
from tests.support.duels import PLAIN, moves, quick_win, table
from tests.support.players import PASSWORD, make_moderator, make_player, make_player_with_a_real_hash
from tests.support.services import wait_for
from tests.support.sockets import Socket, at_table, post

pytestmark = pytest.mark.scaled


def assert_session_ends(socket):
    with pytest.raises(ConnectionClosed, match="4401"):
        socket.next("never")


def test_logging_out_ends_that_sessions_sockets_only(site):
    player = make_player()
    with Socket(site, "/ws/", player) as here, Socket(site, "/ws/", player) as elsewhere:
        post(site, "/accounts/logout/", session=here.session)
        assert_session_ends(here)
        elsewhere.send(type="ping")
        assert elsewhere.next("pong")["now"] > 0


def test_changing_the_password_ends_every_sessions_sockets(site):
    player = make_player_with_a_real_hash()
    with at_table(site, table(player), player) as socket:
        socket.move("roll")
        form = {"oldpassword": PASSWORD, "password1": "a-new-long-secret", "password2": "a-new-long-secret"}
        post(site, "/accounts/password/change/", player, **form)
        assert_session_ends(socket)


def test_a_result_reaches_a_player_on_another_page_but_needs_no_toast_at_its_table(site):
    away, present = make_player(), make_player()
    duel = moves(table(away, present), away, *PLAIN)
    with Socket(site, "/ws/", away) as elsewhere, at_table(site, duel, present) as there:
        elsewhere.until('id="inbox"')
        there.until('id="inbox"')
        there.move("roll", "close")
        assert f"You beat {present}" in elsewhere.next("notice")["html"]
        there.next("news")
        if "confirm" not in [frame["type"] for frame in there.frames]:  # It may come before or after the news.
            there.next("confirm")
        wait_for(lambda: present.notices.get().read)
        assert "toast" not in there.html


def test_news_whose_event_was_lost_still_has_the_page_reload_its_buttons(site):
    player = make_player()
    with Socket(site, "/ws/", player) as socket:
        socket.until('id="inbox"')
        player.notices.create(kind="report_handled")
        assert "dealt with your report" in socket.next("notice")["html"]
        assert socket.next("news") == {"type": "news"}


def test_a_duel_ends_by_the_clock_with_nobody_connected(site):
    host, guest = make_player(), make_player()
    duel = moves(moves(table(host, guest), host, *PLAIN), guest, "roll")
    Duel.objects.filter(pk=duel.pk).update(guest_deadline=timezone.now() + timedelta(seconds=0.5))
    wait_for(lambda: load(duel.pk).status == Status.FINISHED)
    assert host.results.get().outcome == "win"


def test_a_withdrawn_table_goes_from_an_open_lobby(site):
    host = make_player()
    duel = table(host)
    with Socket(site, "/ws/lobby/") as lobby:
        lobby.until(duel.pk)
        post(site, f"/duels/{duel.pk}/leave/", host)
        lobby.until(lambda frame: 'id="tables"' in frame["html"] and duel.pk not in frame["html"])


def test_open_pages_hear_who_comes_online(site):
    player = make_player()
    with Socket(site, "/ws/watch/") as watching, Socket(site, f"/ws/lobby/?people={player.pk},x,") as lobby:
        lobby.until(f'id="presence-{player.pk}" class="online" hidden')
        with Socket(site, "/ws/", player):
            assert 'id="online"' in watching.until(f"/players/{player}/")["html"]
            lobby.until(f'id="presence-{player.pk}" class="online" >')


def test_reactions_are_presets_between_the_players_with_a_pause(site):
    duel = table(make_player(), make_player())
    with (
        at_table(site, duel, duel.host) as host,
        at_table(site, duel, duel.guest) as guest,
        at_table(site, duel) as fan,
    ):
        guest.next_turn()
        for sender, reaction, code in [(fan, "nice", "not_seated"), (host, "free text", "malformed")]:
            sender.send(type="react", reaction=reaction)
            assert sender.next("error")["code"] == code
        for _ in range(2):
            host.send(type="react", reaction="good_luck")
        assert guest.next("reaction") == {"type": "reaction", "seat": "other", "reaction": "good_luck"}
        assert host.next("error")["code"] == "too_chatty"
        fan.drain()
        assert "reaction" not in [frame["type"] for frame in fan.frames]


def test_a_rename_and_a_deletion_reach_open_tables_whether_live_finished_or_closed(site):
    player, rival = make_player_with_a_real_hash(), make_player("Rival")
    over, live = quick_win(player, rival), moves(table(player, rival), player, "roll", "close")
    closed = close_table(table(player, rival))
    with at_table(site, over) as result, at_table(site, live, rival) as play, at_table(site, closed, rival) as gone:
        for page in (result, play, gone):
            page.until(player.username)
        rename = f"/admin/accounts/user/{player.pk}/rename-{player.pk}/"
        post(site, rename, make_moderator(), reason="Rude", name="Educado")
        for page in (result, play, gone):
            assert player.username not in page.until("Educado")["html"]
        post(site, "/account/delete/", player, password=PASSWORD)
        for page in (result, play, gone):
            assert "Educado" not in page.until("Deleted player")["html"]
