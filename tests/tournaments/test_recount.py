"""The migration that counts stored places again has its own copy of the rules, and must agree with the site's."""

from importlib import import_module
from random import Random

import pytest
from django.apps import apps

from accounts.models import Notice
from duels.services import play
from lobby.moderation import measures
from lobby.tournaments.management import audit
from lobby.tournaments.models import Entrant, Tournament
from lobby.tournaments.services import entries
from tests.support.duels import moves
from tests.support.players import make_moderator, make_player
from tests.support.tournaments import advanced, duels_in_play, opened, start, win

MIGRATION = "lobby.tournaments.migrations.0003_count_places_again"


def end_somehow(duel, rng):
    if rng.random() < 0.5:
        return win(duel)
    moves(duel, duel.host, *rng.choice([[], ["roll"], ["roll", "close"]]))
    return play.leave(duel, duel.guest_id)


@pytest.mark.parametrize("seed", range(4))
def test_it_gives_the_places_that_the_site_would_and_tells_nobody(mod, seed):
    rng, players = Random(seed), [mod, *(make_player() for _ in range(6))]
    tournament = opened(players)
    while not tournament.is_over:
        ended = [end_somehow(duel, rng) for duel in duels_in_play(start(tournament))]
        if not advanced(tournament).is_over:
            for player in players:
                (entries.pause if player == players[seed + tournament.round] else entries.join)(tournament.pk, player)
    for duel in [each for each in ended if each.status == "finished" and not each.seat_of(mod.pk)][:1]:
        measures.annul(make_moderator(), "Fixed", duel)
    measures.shut_out(mod, "Cheat", players[1])
    measures.undo(mod, "Sorry", measures.shut_out(mod, "Cheat", players[2]))
    advanced(tournament)
    notices = Notice.objects.count()
    Entrant.objects.update(place=9)
    import_module(MIGRATION)._count_again(apps, None)
    assert (list(audit.findings(lambda *_: None)), Notice.objects.count()) == ([], notices)


def test_a_tournament_that_an_earlier_ban_called_off_comes_back_with_its_undoing(mod):
    tournament = opened()
    ban = measures.shut_out(mod, "Oops", tournament.organiser)
    advanced(tournament)
    Tournament.objects.update(called_off_by_ban=False)
    import_module(MIGRATION)._note_bans_of_organisers(apps, None)
    measures.undo(mod, "Sorry", ban)
    assert advanced(tournament).status == "open"
