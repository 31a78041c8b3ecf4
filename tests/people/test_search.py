"""Finding players by a part of their name, and keeping the stored endings true."""

import re
from dataclasses import replace
from importlib import import_module
from random import Random
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from accounts.management import audit
from accounts.models import NameEnding, User
from accounts.players import following, search
from accounts.players.data import erase
from config.web import limits
from duels.management.demo import fill_site
from duels.services.bots import BOTS
from lobby.moderation import measures
from tests.support.pages import words
from tests.support.players import PASSWORD, client_of, make_player

pytestmark = pytest.mark.scaled


def found(typed, most=20, known=()):
    return [player.username for player in search.find(User.objects.registered(), typed, most, known)]


def suggested(client, path, **query):
    return re.findall(r'value="([^"]+)"', client.get(path, query).text)


def crowd(names):
    players = User.objects.bulk_create(User(username=name, name_key=name) for name in names)
    search.store_endings(players)
    return players


def faults():
    return list(audit.findings(lambda *progress: None))


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("abu", ["Abuela_Pili"]),
        ("UEL", ["Abuela_Pili"]),
        ("pilí", ["Abuela_Pili"]),
        ("nig", ["Íñigo"]),
        ("n\u0303ig", ["Íñigo"]),
        ("oren", ["Søren"]),
        (" abuela  pili ", ["Abuela_Pili"]),
        ("se ma", ["José-María"]),
        ("t pi", ["Bot Pip"]),
        ("_", ["Abuela_Pili"]),
        ("a_u", []),
        ("%", []),
        ("a%a", []),
        ("\\", []),
        (" ", []),
        ("\u0301", []),
        ("a\0", []),
        ("\ud800", []),
        ("a" * 5000, []),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_any_part_of_a_name_finds_it_whatever_its_case_and_accents(db, typed, names):
    for name in ("Abuela_Pili", "Íñigo", "José-María", "Søren"):
        make_player(name)
    BOTS["pip"].player()
    assert found(typed) == names


def test_it_finds_what_reading_every_name_would(db):
    rng = Random(1)
    names = {"".join(rng.choices("abcz9_-", k=rng.randint(3, 9))) for _ in range(60)}
    crowd(names)
    for typed in sorted({"".join(rng.choices("abcz9_-", k=rng.randint(1, 3))) for _ in range(60)}):
        assert set(found(typed, most=60)) == {name for name in names if typed in name}, typed


def test_the_exact_name_comes_first_then_known_players_then_names_that_begin_so(db):
    players = {name: make_player(name) for name in ("Adriana", "Anabel", "Susana", "Ana", "Anacleto")}
    assert found("ana", known={players["Susana"].pk}) == ["Ana", "Susana", "Anabel", "Anacleto", "Adriana"]


def test_the_exact_name_and_a_known_player_are_found_among_hundreds_that_match(db):
    *_, exact, friend = crowd([*(f"ana{number}ana{number}" for number in range(300)), "ana", "zzanazz"])
    assert found("ana", most=2, known={friend.pk}) == [exact.username, friend.username]


def test_a_player_is_found_from_their_sign_up(db, client):
    client.post("/accounts/signup/", {"username": "Remedios", "password1": PASSWORD})
    assert found("medio") == ["Remedios"]


def test_a_renamed_player_is_found_only_by_the_name_that_they_have(mod):
    rename = measures.rename(mod, "Rude", make_player("Grosero"), "Amable")
    assert (found("rose"), found("mabl"), faults()) == ([], ["Amable"], [])
    measures.undo(mod, "A mistake", rename)
    assert (found("rose"), found("mabl"), faults()) == (["Grosero"], [], [])


def test_nothing_is_stored_of_a_deleted_name_or_of_a_visitor(ana):
    erase(ana)
    make_player("~v0123", is_visitor=True)
    assert (found("na"), found("~"), found("v01"), NameEnding.objects.count()) == ([], [], [], 0)


def test_the_migration_makes_earlier_players_searchable(ana, beto):
    erase(ana)
    make_player("~v0123", is_visitor=True)
    NameEnding.objects.all().delete()
    (fill,) = import_module("accounts.migrations.0017_fill_name_endings").Migration.operations
    fill.code(apps, SimpleNamespace(connection=connection))
    assert (found("eto"), faults()) == (["Beto"], [])


def test_the_audit_finds_a_name_that_was_changed_behind_the_searchs_back(ana):
    User.objects.update(username="Eva", name_key="eva")
    assert faults() == [f"player {ana.pk}: the endings that are stored for searches differ from those of their name"]


@pytest.mark.slow
def test_the_demos_players_are_found_and_some_have_faces(db):
    fill_site(12, 6, lambda *progress: None)
    assert (found("o dari"), faults()) == (["Demo Darío"], [])
    assert User.objects.exclude(face="").count() == 6


@pytest.mark.parametrize("field", ["invite", "opponent"])
def test_only_other_active_people_are_suggested_as_opponents_and_the_followed_first(mod, field):
    player, _, followed, banned = map(make_player, ["Lola", "Olaf", "Paola", "Manola"])
    BOTS["lola"].player()
    following.follow(player, followed)
    measures.shut_out(mod, "Cheating", banned)
    assert suggested(client_of(player), "/names/", **{field: "ola"}) == ["Paola", "Olaf"]


def test_a_historys_filter_also_suggests_bots_and_banned_players(mod, client):
    BOTS["lola"].player()
    measures.shut_out(mod, "Cheating", make_player("Manola"))
    assert suggested(client, "/names/all/", opponent="ola") == ["Bot Lola", "Manola"]


def test_searches_are_limited_for_each_player_and_each_anonymous_address(clock, monkeypatch, ana, beto, client):
    monkeypatch.setattr(limits, "SEARCHES", replace(limits.SEARCHES, times=1))
    for browser in (client, client_of(ana), client_of(beto)):
        assert [browser.get("/names/all/?opponent=et").status_code for _ in range(2)] == [200, 429]
    assert "too many searches" in words(client.get("/players/Ana/duels/?opponent=et"))
