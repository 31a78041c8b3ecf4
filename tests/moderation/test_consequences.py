"""A measure's form lists what it will do, and does nothing else."""

import re
from datetime import timedelta
from html import unescape

import pytest

from accounts.models import Measure
from lobby.moderation import measures
from tests.support.duels import moves, table
from tests.support.players import client_of
from tests.support.tournaments import advanced, duels_in_play, opened, play_out_in_order, started

pytestmark = pytest.mark.scaled


def form_of(mod, row, kind):
    return client_of(mod).get(f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/{kind}-{row.pk}/").text


def listed(page):
    return unescape(page.partition('class="consequences"')[2].partition("</ul>")[0])


def fields_of(page):
    return dict(re.findall(r'type="hidden" name="(shown)" value="(\w+)"', page))


def test_a_ban_and_its_undoing_list_duels_tournaments_and_places(mod, ana, beto, cleo):
    duel = moves(table(ana, beto), ana, "roll")
    play_out_in_order(started([ana, beto], name="Past"), [ana, beto])
    started([ana, cleo], name="Now")
    coming = opened(organiser=ana, name="<b>Next")
    form = form_of(mod, ana, "ban")
    for line in (
        f"Their duel {duel.pk} against Beto is void.",
        "Their duel against Cleo in “Now” is void, and they forfeit it.",
        "“<b>Next”, which is called off",
        "Final places change in “Past”, and these players are told: Ana (1 → no place), Beto (2 → 1).",
    ):
        assert line in listed(form)
    assert "<b>Next" not in form
    ban = measures.shut_out(mod, "No", ana)
    advanced(coming)
    undoing = listed(form_of(mod, ban, "undo"))
    assert "“<b>Next”, which the ban called off, is on again." in undoing
    assert "Beto (1 → 2), Ana (no place → 1)" in undoing


def test_a_suspension_and_its_undoing_list_the_tournament_that_is_held(mod, ana):
    opened(organiser=ana)
    assert "“Club night”, which is on hold" in listed(form_of(mod, ana, "suspend"))
    suspension = measures.shut_out(mod, "No", ana, timedelta(days=1))
    assert "“Club night” is no longer on hold" in listed(form_of(mod, suspension, "undo"))


def test_ruling_on_a_duel_names_its_tournament_and_the_places_that_change(mod, ana, beto):
    tournament = started([ana, beto])
    (duel,) = duels_in_play(tournament)
    assert "round 1 of the tournament “Club night”" in listed(form_of(mod, duel, "close"))
    play_out_in_order(tournament, [ana, beto])
    assert "told: Beto (2 → 1)." in listed(form_of(mod, duel, "annul"))
    assert "2 players lose their places" in listed(form_of(mod, tournament, "cancel"))
    assert "told: Beto (1 → 2)." in listed(form_of(mod, measures.annul(mod, "Fixed", duel), "undo"))


def test_a_form_whose_consequences_have_changed_asks_again_and_keeps_the_reason(act, mod, ana):
    stale = fields_of(form_of(mod, ana, "ban"))
    opened(organiser=ana)
    again = act(ana, "ban", reason="My words", **stale).text
    assert not Measure.objects.exists()
    assert all(words in again for words in ("consequences have changed", "My words", "which is called off"))
    act(ana, "ban", **fields_of(again))
    assert Measure.objects.get().kind == "ban"
