"""The table's socket, on a real server."""

import re

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from duels.kinds import DiceAccess
from duels.live.rooms import DuelRoom
from duels.rules.scoring import scores
from duels.selectors.duels import load
from duels.services.bots import BOTS
from tests.support.duels import EXAMPLE, LOSING, WINNING, finished, moves, table
from tests.support.players import client_of, make_moderator, make_player
from tests.support.sockets import Socket, at_table, post

BESIDE_THE_DUEL = ('<span id="spectators"', '<a id="inbox"')


def test_hidden_rolls_send_others_no_frame_at_all_and_the_seed_comes_only_with_the_result(site, duel):
    with (
        at_table(site, duel, duel.host) as host,
        at_table(site, duel, duel.guest) as guest,
        at_table(site, duel) as fan,
    ):
        host.move(WINNING[0])
        for other in (guest, fan):
            other.until("Round 1/13")
            other.drain()
        host.move(*WINNING[1:3])
        for other in (guest, fan):
            assert [frame for frame in other.drain() if not frame["html"].startswith(BESIDE_THE_DUEL)] == []
        host.move(*WINNING[3:])
        guest.move(*LOSING[:-1])
        for socket in (host, guest, fan):
            socket.drain()
            assert EXAMPLE["seed"] not in socket.html
        assert (guest.cell("other", "twos"), guest.cell("other", "ones")) == ("hidden", "scored")
        guest.move(LOSING[-1])
        fan.until(EXAMPLE["seed"])


def test_a_players_offers_come_with_the_page_and_never_over_the_socket(site, duel):
    with at_table(site, duel, duel.host) as host:
        dice = tuple(host.move("roll")["turn"]["dice"])
    assert 'data-state="offer"' not in host.html
    page = client_of(duel.host).get(duel.get_absolute_url()).text
    offered = re.findall(r'data-seat="own" data-box="(\w+)" data-state="offer"[^>]*>(\d+)<', page)
    assert dict(offered) == {box: str(points) for box, points in scores(dice).items() if points}


def test_a_repeated_move_gets_the_current_state(site, duel):
    with at_table(site, duel, duel.host) as host:
        dice = host.move("roll")["turn"]["dice"]
        host.send(type="move", move="roll", seen=0)
        assert host.next_turn()["turn"]["dice"] == dice
    assert load(duel.pk).host_moves == "roll"


def test_a_change_whose_event_never_came_is_caught_up(site, duel):
    with at_table(site, duel, duel.host) as host:
        host.next_turn()
        moves(duel, duel.host, "roll")  # in this process, so the server hears nothing
        assert host.next_turn()["turn"]["moves"] == 1


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        ("{", "malformed"),
        ("[]", "malformed"),
        ("[" * 1000, "malformed"),
        (b"\x00", "malformed"),
        ('{"type": "websocket.disconnect"}', "malformed"),
        ('{"type": "move", "move": "roll"}', "malformed"),
        ('{"type": "move", "move": "fly", "seen": 0}', "malformed_move"),
        ('{"type": "move", "move": "score ones", "seen": 0}', "not_rolled"),
        ("x" * 200_000, "too_large"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_message_gets_a_clear_error_and_play_goes_on(site, duel, frame, code):
    with at_table(site, duel, duel.host) as host:
        host.connection.send(frame)
        assert host.next("error")["code"] == code
        assert host.move("roll")["turn"]["moves"] == 1


@pytest.mark.parametrize("logged_in", [False, True])
def test_only_a_seated_player_can_move_and_is_told_so_in_their_language(site, duel, logged_in):
    with at_table(site, duel, make_player() if logged_in else None, language="es") as stranger:
        stranger.send(type="move", move="roll", seen=0)
        assert stranger.next("error")["message"] == "No tienes asiento en esta mesa."


@pytest.mark.parametrize("origin", [None, "null", "http://elsewhere.example", "http://127.0.0.1:1"])
def test_a_socket_from_another_origin_is_refused(site, duel, origin):
    with pytest.raises(InvalidStatus, match="403"), at_table(site, duel, duel.host, origin=origin):
        pass


def test_a_socket_to_no_duel_is_closed(site):
    with Socket(site, "/ws/duels/nothing/") as socket, pytest.raises(ConnectionClosed, match="4404"):
        socket.next("update")


def test_a_flood_is_cut_off(site, duel):
    def flood(socket):
        for _ in range(2000):
            socket.send(type="ping")
        socket.next("never")

    with at_table(site, duel) as socket, pytest.raises(ConnectionClosed, match="4429"):
        flood(socket)


def test_spectators_who_close_during_a_move_do_not_hold_up_the_players(site, duel):
    with at_table(site, duel, duel.host) as host:
        for text in WINNING[:12]:
            with at_table(site, duel) as fan:
                fan.send(type="ping")
            host.move(text)
    assert load(duel.pk).seats[0].move_count == 12


def test_a_table_is_rendered_once_for_all_its_spectators(duel, monkeypatch):
    renderings = []
    monkeypatch.setattr("duels.live.rooms.table", lambda view, language: renderings.append(language) or {})
    room = DuelRoom(duel.pk)
    room.duel = duel
    for language in ["es", "en"] * 250:
        room.for_spectators(language, DiceAccess.SEED)
    assert renderings == ["es", "en"]


def test_an_open_result_says_at_once_that_the_duel_was_annulled(site):
    duel = finished(make_player(), make_player())
    with at_table(site, duel, duel.host) as host:
        host.until("1579")
        post(site, f"/admin/duels/duel/{duel.pk}/annul-{duel.pk}/", make_moderator(), reason="Fixed")
        assert "1579" not in host.until("A moderator annulled this duel")["html"]


def test_an_open_table_shows_the_bot_that_takes_its_free_seat(site):
    BOTS["pip"].player()
    duel = table(make_player())
    with at_table(site, duel) as fan:
        fan.until("Empty seat")
        post(site, f"/duels/{duel.pk}/bots/pip/", duel.host)
        assert "Empty seat" not in fan.until("Bot Pip")["html"]


def test_a_visitor_moves_on_their_socket_and_is_not_online(site):
    client = client_of(None)
    duel = load(client.post("/bots/pip/").url.split("/")[-2])
    with at_table(site, duel, session=client.cookies["sessionid"].value) as visitor:
        assert visitor.move("roll")["turn"]["rollsLeft"] == 2
        with Socket(site, "/ws/watch/", session=visitor.session) as lobby:
            lobby.until('id="online"')
    assert "isitor" not in lobby.html
