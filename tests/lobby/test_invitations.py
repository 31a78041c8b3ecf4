import pytest

from accounts.models import Notice
from config.web import limits
from duels.selectors.duels import load
from duels.services.play import leave
from lobby.models import Challenge
from lobby.services.departures import block
from lobby.services.invitations import accept, decline, invite
from lobby.services.tables import join
from tests.support.duels import quick_win, refused, table
from tests.support.players import client_of, make_player

pytestmark = pytest.mark.scaled


def kinds(player):
    return list(Notice.objects.filter(player=player).order_by("pk").values_list("kind", flat=True))


def test_an_invitation_waits_in_the_lobby_and_the_host_hears_that_it_was_accepted(ana, beto):
    duel = table(ana)
    client_of(ana).post(f"/duels/{duel.pk}/invitations/new/", {"invite": "BETO"})
    assert f"/duels/{duel.pk}/invitation/accept/" in client_of(beto).get("/").text
    client_of(beto).post(f"/duels/{duel.pk}/invitation/accept/")
    assert (load(duel.pk).guest, kinds(ana), kinds(beto)) == (beto, ["accepted"], [])


def test_the_host_hears_of_a_refusal_and_cannot_insist(ana, beto):
    duel = table(ana)
    invite(duel, ana, beto)
    invite(duel, ana, beto)
    assert kinds(beto) == ["invited"]
    decline(duel, beto)
    assert (kinds(ana), load(duel.pk).invited) == (["declined"], False)
    with refused("declined"):
        invite(duel, ana, beto)


def test_only_the_host_can_invite_or_withdraw(ana, beto, cleo):
    duel = table(ana)
    invite(duel, ana, beto)
    with refused("not_waiting"):
        invite(duel, cleo, beto)
    withdraw = f"/duels/{duel.pk}/invitations/{beto.pk}/withdraw/"
    client_of(cleo).post(withdraw)
    assert kinds(beto) == ["invited"]
    assert client_of(ana).post(f"/duels/{duel.pk}/invitations/{10**30}/withdraw/").status_code == 200
    client_of(ana).post(withdraw)
    assert kinds(beto) == []
    with refused("not_invited"):
        accept(duel, beto)


@pytest.mark.parametrize(
    ("name", "reason"), [("Strong", "1600, above this table"), ("Nobody", "No player"), ("ana", "yourself")]
)
def test_a_refused_invitation_says_why(ana, name, reason):
    make_player("Strong", strength=1600)
    duel = table(ana, max_strength=1550)
    assert reason in client_of(ana).post(f"/duels/{duel.pk}/invitations/new/", {"invite": name}).text
    assert not duel.invitations.exists()


def test_the_tile_shows_that_an_invitation_is_pending(ana, beto, client):
    duel = table(ana)
    invite(duel, ana, beto)
    assert "Invitation pending" in client.get("/").text
    decline(duel, beto)
    assert "Invitation pending" not in client.get("/").text


@pytest.mark.parametrize("seat_taken", [True, False])
def test_an_invited_player_who_comes_too_late_can_challenge_the_host_on_the_same_terms(ana, beto, cleo, seat_taken):
    duel = table(ana, jokers=0)
    invite(duel, ana, beto)
    join(duel, cleo) if seat_taken else leave(load(duel.pk), ana.pk)
    assert kinds(beto) == ["invitation_lapsed"]
    client = client_of(beto)
    assert "Challenge Ana" in client.get(f"/duels/{duel.pk}/invitation/").text
    offer = client.post(f"/duels/{duel.pk}/invitation/accept/")
    assert "Challenge Ana" in offer.text
    form = {field.name: field.value() for field in offer.context["form"] if field.value() is not None}
    client.post("/players/Ana/challenge/send/", form)
    sent = Challenge.objects.get(challenger=beto)
    assert (sent.terms.jokers, sent.opponent) == (0, ana)


def test_an_eleventh_rated_duel_in_a_day_is_refused_on_every_route_and_a_casual_one_offered(clock, ana, beto):
    last = [quick_win(ana, beto) for _ in range(10)][-1]
    waiting = table(ana)
    for player, path, form in [
        (beto, f"/duels/{waiting.pk}/join/", {}),
        (beto, f"/duels/{last.pk}/rematch/agree/", {}),
        (beto, "/tables/", {"against": "player", "opponent": "Ana"}),
        (beto, "/players/Ana/challenge/send/", {}),
        (ana, f"/duels/{waiting.pk}/invitations/new/", {"invite": "Beto"}),
    ]:
        assert "to a casual duel" in client_of(player).post(path, form).text
    assert table(ana, beto, rated=False).guest == beto
    clock.run(hours=24)
    assert table(ana, beto).guest == beto


def test_names_are_completed_whatever_their_accents(ana):
    make_player("Íñigo")
    client = client_of(ana)
    assert 'value="Íñigo"' in client.get("/names/?invite=ini").text
    assert "option" not in client.get("/names/?invite=%25").text + client.get("/names/?invite=%00").text


def test_when_another_takes_the_seat_the_inbox_and_a_late_click_offer_a_challenge(ana, beto, cleo):
    duel = table(ana)
    invite(duel, ana, beto)
    join(duel, cleo)
    client = client_of(beto)
    assert "Challenge Ana" in client.get("/inbox/").text
    assert "Challenge Ana" in client.post(f"/duels/{duel.pk}/join/").text
    leave(load(duel.pk), cleo.pk)
    assert "invites you" in client.get(f"/duels/{duel.pk}/invitation/").text


@pytest.mark.parametrize("then", ["sits down after all", "blocks the host"])
def test_the_offer_of_a_challenge_is_taken_back(ana, beto, cleo, then):
    duel = table(ana)
    invite(duel, ana, beto)
    leave(join(duel, cleo), cleo.pk)
    accept(load(duel.pk), beto) if then.startswith("sits") else block(beto, ana)
    assert kinds(beto) == []


def test_invitations_are_limited_by_the_hour(clock, ana, beto):
    for _ in range(limits.INVITATIONS.times):
        limits.INVITATIONS.allows(ana.pk)
    duel = table(ana, clock=3 * 24 * 3600)
    with refused("too_many_invitations"):
        invite(duel, ana, beto)
    clock.run(hours=1)
    invite(duel, ana, beto)
    assert kinds(beto) == ["invited"]
