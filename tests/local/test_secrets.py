"""From the curtain to the end nothing shows the first card, and the typed names never leave the device."""

import gc
import re
from random import Random

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.utils.html import escape

from config.live.fragments import fragment
from duels.rules.scoring import BOXES
from lobby.local.forms import LONGEST_NAME
from lobby.local.pairs import LONGEST_COOKIE
from tests.support import local
from tests.support.duels import LOSING, WINNING, moves
from tests.support.players import client_of

pytestmark = pytest.mark.django_db
GIVEN_UP = ["roll", "score chance", "close"]
PAGES = ["", "replay/", "verdict/", "record.json", "retry/host/2/", "running-score/", "rematch/", "coach/"]


def everything_about(duel, client):
    """Every answer that concerns the duel, without what differs between any two duels or any two requests."""
    paths = [f"/duels/{duel.pk}/{page}" for page in PAGES]
    paths += [f"/fairness/?duel={duel.pk}", f"/admin/duels/duel/{duel.pk}/", f"/api/players/{duel.host.username}/"]
    incidental = rf'{duel.pk}|{duel.host.username}|name="csrfmiddlewaretoken" value="\w+"|v=\d+|\d+:\d\d'
    answers = [client.get(path) for path in paths]
    texts = [(answer.status_code, re.sub(incidental, "", answer.text)) for answer in answers]
    return texts, client.get(f"/duels/{duel.pk}/preview.png").content


@pytest.mark.thorough
@pytest.mark.parametrize("second_card", [None, LOSING[:-1]], ids=["at the curtain", "before the last move"])
def test_a_full_first_card_and_one_that_was_given_up_look_the_same_to_everybody(client, mod, second_card):
    full, given_up = local.at_the_curtain(client), local.at_the_curtain(client, card=GIVEN_UP)
    if second_card:
        for duel in (full, given_up):
            moves(local.passed(client, duel), duel.guest, *second_card)
    for viewer in (client, Client(), client_of(mod)):
        assert everything_about(full, viewer) == everything_about(given_up, viewer)


def test_both_cards_are_shown_at_the_end(client):
    page = client.get(local.played_out(client).get_absolute_url())
    assert re.findall(r'data-total="(\d+)"', page.text) == ["300", "328"]
    assert len(re.findall('data-state="(?:scored|struck)"', page.text)) == 2 * len(BOXES)


def test_the_first_players_page_is_kept_by_no_cache(client):
    page = client.get(local.at_the_curtain(client, card=WINNING[:5]).get_absolute_url())
    assert ("no-store" in page["Cache-Control"], "data-private" in page.text) == (True, True)


@pytest.mark.parametrize(("language", "name"), [("en", "Player 1"), ("es", "Jugador 1")])
@pytest.mark.parametrize("page", ["", "replay/", "verdict/"])
def test_others_see_numbers_after_the_device_has_seen_names(client, page, language, name):
    path, headers = f"/duels/{local.played_out(client).pk}/{page}", {"Accept-Language": language}
    assert "Zoe" in client.get(path, headers=headers).text
    seen = Client().get(path, headers=headers).text
    assert (name in seen, "Zoe" in seen, "Yago" in seen) == (True, False, False)


def test_the_preview_and_the_record_have_numbers_even_on_the_device(client):
    duel = local.played_out(client)
    assert client.get(duel.get_absolute_url()).context["preview"].title.startswith("Player 1 beat Player 2")
    seats = client.get(f"/duels/{duel.pk}/record.json").json()["seats"]
    assert [seat["player"] for seat in seats] == ["Player 1", "Player 2"]


def test_the_names_are_in_no_table_session_or_cached_fragment(ana):
    client = client_of(ana)
    duel = local.played_out(client, "Zoraida", "Yagüe")
    for path in (duel.get_absolute_url(), f"/duels/{duel.pk}/replay/", local.again(client, duel).get_absolute_url()):
        assert "Zoraida" in client.get(path).text
    kept = [gc.get_referents(fragment), [session.get_decoded() for session in Session.objects.all()]]
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {table}")
            kept.append(cursor.fetchall())
    assert "duels/card/total.html" in repr(kept)  # This shows that the cache was read.
    assert not re.search("Zoraida|Yagüe", repr(kept))


@pytest.mark.parametrize(
    "name", ["María José", "👩‍👩‍👧 🎲", '<b a="1">x</b>', "%(name)s {name}", "李", "x" * LONGEST_NAME]
)
def test_a_name_is_free_text(client, name):
    duel = local.at_the_curtain(client, name, "Yago")
    pages = [client.get(duel.get_absolute_url()), client.get("/local/")]
    pages.append(client.get(local.passed(client, duel).get_absolute_url()))
    moves(duel, duel.guest, "roll", "close")
    pages += [client.get(f"/duels/{duel.pk}/{page}") for page in ("", "verdict/", "running-score/")]
    assert all(escape(name) in page.text and "<b a" not in page.text for page in pages)


@pytest.mark.parametrize(
    ("second", "error"),
    [
        ("", "This field is required."),
        (" \u200b ", "This field is required."),
        (" ZOE ", "Type two different names"),
        ("x" * (LONGEST_NAME + 1), f"at most {LONGEST_NAME} characters"),
    ],
)
def test_a_bad_name_is_refused_and_the_other_is_kept(client, second, error):
    page = client.post("/local/", {"first": "Zoe", "second": second})
    assert (error in page.text, 'value="Zoe"' in page.text) == (True, True)


def test_a_full_cookie_drops_finished_pairs_before_an_unfinished_one(client):
    unfinished, oldest, rng = local.started(client), local.played_out(client), Random(1)
    for _pair in range(14):
        # Rare Chinese characters make the longest cookie, because they hardly compress.
        names = ["".join(map(chr, rng.sample(range(0x20000, 0x2A000), LONGEST_NAME))) for _name in range(2)]
        local.play_out(client, local.started(client, *names), GIVEN_UP, GIVEN_UP)
    assert len(client.cookies["pairs"].value) <= LONGEST_COOKIE
    assert [client.get(each.get_absolute_url()).context["view"].seated for each in (unfinished, oldest)] == [
        True,
        False,
    ]
