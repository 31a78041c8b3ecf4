"""A button does what its page showed. If that is no longer possible, it does nothing and says why."""

import pytest

from duels.models import Duel, Status
from duels.selectors.duels import load
from duels.services.play import leave
from lobby.models import Challenge
from lobby.services import challenges, invitations, rematches
from lobby.services.tables import join
from tests.support.duels import moves, quick_win, table
from tests.support.pages import button_on, words
from tests.support.players import client_of, log_in, make_player


def pass_table_to(duel, player):
    return leave(join(duel, player), duel.host_id)


@pytest.mark.parametrize("page", ["/", "/tables/all/", "/duels/{}/"])
def test_play_asks_again_if_the_table_has_passed_to_another_host(ana, beto, cleo, page):
    duel, client = table(ana), client_of(cleo)
    press = button_on(client, page.format(duel.pk), f"/duels/{duel.pk}/join/")
    pass_table_to(duel, beto)
    assert "Beto is now the host" in words(press())
    assert load(duel.pk).guest is None
    button_on(client, page.format(duel.pk), f"/duels/{duel.pk}/join/")()
    assert load(duel.pk).guest == cleo


def test_play_asks_again_if_the_host_changes_while_i_log_in(ana, beto, cleo, client):
    duel = table(ana)
    assert "you sit down at Ana" in words(button_on(client, "/", f"/duels/{duel.pk}/join/")())
    pass_table_to(duel, beto)
    page = client.get(log_in("Cleo", client, next=duel.get_absolute_url()).url, follow=True)
    assert ("Beto is now the host" in words(page), load(duel.pk).guest) == (True, None)


@pytest.mark.parametrize("page", ["/", "/inbox/", "/duels/{}/"])
def test_accepting_one_hosts_invitation_does_not_accept_the_next_hosts(ana, beto, cleo, page):
    duel = table(ana)
    invitations.invite(duel, ana, cleo)
    press = button_on(client_of(cleo), page.format(duel.pk), f"/duels/{duel.pk}/invitation/accept/")
    invitations.invite(pass_table_to(duel, beto), beto, cleo)
    assert ("Beto is now the host" in words(press()), load(duel.pk).guest) == (True, None)


def test_the_same_form_sent_again_with_other_terms_opens_a_table_on_those(ana):
    client = client_of(ana)
    client.post("/tables/", {"request_key": "a"})
    casual = client.post("/tables/", {"request_key": "a", "rated": "False"}, follow=True)
    assert not casual.context["view"].terms.rated


def test_withdrawing_an_invitation_that_was_accepted_says_so(ana, beto):
    duel = table(ana)
    invitations.invite(duel, ana, beto)
    invitations.accept(load(duel.pk), beto)
    assert "Beto has already sat down" in words(
        client_of(ana).post(f"/duels/{duel.pk}/invitations/{beto.pk}/withdraw/")
    )


def test_declining_an_invitation_that_i_accepted_in_another_tab_says_so(ana, beto):
    duel = table(ana)
    invitations.invite(duel, ana, beto)
    press = button_on(client_of(beto), "/", f"/duels/{duel.pk}/invitation/decline/")
    invitations.accept(load(duel.pk), beto)
    assert ("already sat down at that table" in words(press()), load(duel.pk).guest) == (True, beto)


def rematch_offered_by(player, other):
    duel = quick_win(player, other)
    rematches.offer(duel, player)
    return duel


def cancel_button(player, duel):
    return button_on(
        client_of(player), f"/duels/{duel.pk}/rematch/", f"/challenges/{rematches.current_rematch(duel).pk}/cancel/"
    )


def test_withdrawing_a_rematch_that_was_accepted_says_so(ana, beto):
    duel = rematch_offered_by(ana, beto)
    withdraw = cancel_button(ana, duel)
    rematches.offer(duel, beto)
    assert "challenge has already been accepted" in words(withdraw())


@pytest.mark.parametrize("button", ["withdraw", "decline"])
def test_a_button_for_one_offer_of_a_rematch_leaves_a_later_offer_by_the_other_player_alone(ana, beto, button):
    duel = rematch_offered_by(ana, beto)
    press = cancel_button(ana if button == "withdraw" else beto, duel)
    challenges.cancel(rematches.current_rematch(duel), beto)
    rematches.offer(duel, beto)
    press()
    assert Challenge.objects.pending().get().challenger == beto


def test_leaving_after_a_roll_in_another_tab_costs_nothing(ana, beto):
    duel = table(ana, beto)
    press = button_on(client_of(ana), duel.get_absolute_url(), f"/duels/{duel.pk}/leave/")
    moves(duel, ana, "roll")
    assert ("The seat is yours" in words(press()), load(duel.pk).host_moves) == (True, "roll")


@pytest.mark.parametrize(
    "meanwhile", [lambda duel: join(duel, make_player()), lambda duel: moves(duel, duel.host, "roll")]
)
def test_a_bot_takes_no_seat_after_a_guest_or_a_rated_roll(ana, meanwhile):
    duel = table(ana)
    press = button_on(client_of(ana), duel.get_absolute_url(), f"/duels/{duel.pk}/bots/pip/")
    meanwhile(duel)
    assert "toast error" in press().text
    assert Duel.objects.filter(rated=True, status__in=[Status.WAITING, Status.PLAYING]).count() == 1
