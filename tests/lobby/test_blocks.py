import pytest

from duels.models import Duel, Status
from duels.selectors.duels import load
from lobby.models import Challenge, Invitation
from lobby.services.departures import block
from lobby.services.invitations import invite
from lobby.services.rematches import offer
from tests.support.duels import PLAIN, moves, quick_win, table
from tests.support.players import client_of

pytestmark = pytest.mark.scaled


@pytest.mark.parametrize("ana_blocks", [True, False])
def test_a_block_is_refused_on_every_route_either_way(ana, beto, ana_blocks):
    over, hers, his = quick_win(ana, beto), table(ana), table(beto)
    client_of(ana if ana_blocks else beto).post(f"/players/{'Beto' if ana_blocks else 'Ana'}/block/")
    client, form = client_of(beto), {"invite": "Ana", "against": "player", "opponent": "Ana"}
    for path in (
        f"/duels/{hers.pk}/join/",
        f"/duels/{over.pk}/rematch/agree/",
        f"/duels/{his.pk}/invitations/new/",
        "/tables/",
        "/players/Ana/challenge/send/",
    ):
        assert "You cannot play with Ana" in client.post(path, form, follow=True).text, path
    client.post("/tables/quick/")
    assert not Duel.objects.filter(status=Status.PLAYING).exists()
    assert hers.pk not in client.get("/").text


def test_a_block_takes_back_open_questions_but_leaves_a_duel_in_play(ana, beto):
    playing, waiting = table(ana, beto), table(beto)
    invite(waiting, beto, ana)
    offer(quick_win(ana, beto), beto)
    block(ana, beto)
    assert (Invitation.objects.count(), Challenge.objects.pending().count(), load(waiting.pk).invited) == (0, 0, False)
    assert not ana.notices.filter(kind__in=["invited", "rematch_offered"]).exists()
    assert moves(moves(playing, ana, *PLAIN), beto, *PLAIN).status == Status.FINISHED


def test_unblocking_lifts_it(ana, beto):
    block(ana, beto)
    assert "/players/Beto/unblock/" in client_of(ana).get("/account/").text
    client_of(ana).post("/players/Beto/unblock/")
    assert table(ana, beto).guest == beto
