"""How a program appears to people and to moderators."""

import re

import pytest
from django.utils.html import strip_tags

from accounts.models import Notice
from accounts.programs import services
from config.live.presence import presence
from duels.reviews.cards import review_backlog
from lobby.moderation import measures
from lobby.moderation.admin.buttons import buttons_for
from lobby.moderation.admin.evidence import reports_seen_by
from lobby.moderation.consequences import consequences_of
from lobby.moderation.group import appoint
from lobby.moderation.views.reports import file_report
from lobby.services import departures
from tests.support.challenges import challenge
from tests.support.duels import LOSING, WINNING, moves, refused
from tests.support.pages import words
from tests.support.players import client_of, make_player
from tests.support.programs import duel_with, make_program


@pytest.fixture
def online(monkeypatch):
    ids = set()
    monkeypatch.setattr(presence, "_programs", ids)
    return ids


def listed_for(player):
    return re.findall(r'data-program="(\w+)"', client_of(player).get("/").text)


def test_its_name_is_marked_wherever_it_appears(online, beto, robi):
    online.add(robi.pk)
    over = moves(moves(duel_with(beto, robi), robi, *WINNING), beto, *LOSING)
    running = moves(duel_with(beto, robi), robi, "roll")
    review_backlog()
    challenges = [challenge(robi, beto), challenge(beto, robi, blind=True)]
    paths = ["/", "/inbox/", "/watch/", "/players/Beto/", "/players/Beto/duels/", "/players/Robi/duels/"]
    paths += ["/players/Robi/challenge/", "/players/Robi/report/", "/tables/opponent/?opponent=Robi"]
    paths += [f"/duels/{over.pk}/{page}" for page in ("", "replay/", "verdict/", "score/")]
    paths += [each.get_absolute_url() for each in (running, *challenges)]
    unmarked = {}
    for path in paths:
        # A card's narrow column has only the name, right under the seat that has the mark.
        page = re.sub(
            r'<span id="[\w-]+" class="heading".*?</span>|<script.*?</script>', "", client_of(beto).get(path).text
        )
        text = " ".join(strip_tags(page.replace("<", " <")).split())
        assert "Robi" in text, path
        unmarked[path] = re.findall(r".{0,30}Robi(?! \(?BOT).{0,30}", text)
    assert {path: found for path, found in unmarked.items() if found} == {}


def test_its_profile_names_its_owner_and_has_no_strength(robi, beto):
    page, about = (client_of(beto).get(f"{api}/players/Robi/") for api in ("", "/api"))
    assert [about.json()[key] for key in ("bot", "owner", "strength", "place")] == [True, "Ana", None, None]
    assert "Robi BOT Ana's program" in words(page)
    assert ('href="/players/Ana/"' in page.text, "1500" in page.text, 'data-action="challenge"' in page.text) == (
        True,
        False,
        True,
    )


def test_the_lobby_lists_programs_that_are_online_open_and_not_blocked(online, ana, beto, robi):
    closed, away, strangers = make_program(owner=ana), make_program(owner=ana), make_program("Other")
    services.set_takes_challenges(closed, False)
    online |= {robi.pk, closed.pk, strangers.pk}
    assert (listed_for(None), away.is_active) == (["Robi", "Other"], True)
    departures.block(beto, ana)
    assert listed_for(beto) == ["Other"]
    departures.block(beto, strangers)
    assert listed_for(beto) == []


def test_duels_between_two_programs_do_not_fill_the_duels_to_watch(robi, beto, client):
    with_a_person, between_programs = (moves(duel_with(robi, each), robi, "roll") for each in (beto, make_program()))
    page = client.get("/watch/").text
    assert (with_a_person.pk in page, between_programs.pk in page) == (True, False)


def test_a_report_of_a_program_lets_a_moderator_rename_it_or_act_on_its_owner(ana, beto, mod, robi):
    report = file_report(beto, robi, "", "other")
    offered = {(button.kind, button.target) for button in buttons_for(report)}
    assert offered == {
        ("rename", robi),
        ("dismiss", report),
        *((kind, ana) for kind in ("warn", "rename", "suspend", "ban")),
    }
    assert "Robi (BOT)" in client_of(mod).get(f"/admin/moderation/report/{report.pk}/").text
    challenge(robi, beto)
    assert "Robi (BOT)" in client_of(mod).get("/admin/lobby/challenge/?q=Ana").text
    with refused("program"):
        measures.shut_out(mod, "No", robi)
    measures.rename(mod, "Rude", robi, "Polite")
    assert str(Notice.objects.get(player=ana)) == "A moderator renamed your program to Polite (BOT): Rude"
    assert consequences_of(mod, "ban", ana)[0].endswith("are void: Polite.")
    measures.shut_out(mod, "No", ana)
    report.refresh_from_db()
    assert report.handled_with.kind == "ban"


def test_a_moderator_neither_sees_nor_decides_cases_about_their_own_program(ana, robi):
    appoint(ana)
    file_report(make_player(), robi, "", "other")
    assert not reports_seen_by(ana.pk).exists()
    with refused("out_of_reach"):
        measures.rename(ana, "Mine", robi, "Better")
