"""Links that unfold in a chat."""

import re
from html import unescape
from io import BytesIO

import pytest
from PIL import Image, ImageFont

from accounts.models import User
from accounts.names import nearest_allowed
from config.web import addresses, limits
from duels.models import Duel
from duels.presenters.pictures import png_of
from duels.services.bots import BOTS
from duels.services.play import leave
from duels.services.rulings import close_table, set_annulled
from lobby.services.bots import start
from tests.support import daily
from tests.support.duels import LOSING, PLAIN, WINNING, finished, moves, table
from tests.support.players import client_of, make_player
from tests.support.server import ROOT
from tests.support.tournaments import opened


def unfold(path, viewer=None, **headers):
    client = client_of(viewer)
    tags = re.findall(r'<meta property="og:(\w+)" content="(.*?)">', client.get(path, headers=headers).text)
    card = {name: unescape(content) for name, content in tags}
    png_of.cache_clear()
    picture = client.get(card["image"].removeprefix("http://testserver"))
    assert (picture["Content-Type"], Image.open(BytesIO(picture.content)).size) == ("image/png", (1200, 630))
    return card | {"picture": picture.content}


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("make", "title"),
    [
        (lambda ana, beto: table(ana), "Ana challenges you to a Yatzy duel"),
        (table, "Ana against Beto, live"),
        (lambda ana, beto: finished(beto, ana), "Beto beat Ana, 328 points to 300"),
        (lambda ana, beto: moves(moves(table(ana, beto), ana, *WINNING), beto, *WINNING), "drew, with 328 points each"),
        (lambda ana, beto: set_annulled(finished(ana, beto), True), "Annulled duel"),
        (lambda ana, beto: close_table(moves(table(ana), ana, "roll")), "Void duel"),
        (lambda ana, beto: leave(start(ana, BOTS["ada"]), ana.pk), "That table is gone."),
        (lambda ana, beto: start(ana, BOTS["ada"]), "Ana against Bot Ada, live"),
        (lambda ana, beto: ana, "Ana plays Yatzy on Duelo"),
    ],
)
def test_each_link_has_its_title_and_a_picture(ana, beto, make, title):
    assert title in unfold(make(ana, beto).get_absolute_url())["title"]


def test_the_front_page_has_one_too(db):
    assert unfold("/")["title"] == "The same dice. The better card wins."


def test_a_running_duels_preview_depends_on_no_move_no_seed_and_no_viewer(ana, beto):
    duel = table(ana, beto)
    before = unfold(duel.get_absolute_url())
    Duel.objects.filter(pk=duel.pk).update(seed="0" * 64)
    moves(moves(duel, ana, *PLAIN), beto, *PLAIN[:5])
    assert [unfold(duel.get_absolute_url(), viewer) for viewer in (None, ana)] == [before, before]


def test_the_result_gets_a_new_address_for_its_picture(ana, beto):
    duel = moves(table(ana, beto), ana, *WINNING)
    before = unfold(duel.get_absolute_url())
    after = unfold(moves(duel, beto, *LOSING).get_absolute_url())
    assert (before["image"] != after["image"], before["picture"] != after["picture"]) == (True, True)


def test_a_chat_that_names_no_language_gets_the_hosts(ana):
    User.objects.filter(pk=ana.pk).update(browser_language="es")
    path = table(ana).get_absolute_url()
    assert unfold(path)["title"] == "Ana te reta a un duelo de Yatzy"
    assert unfold(path, accept_language="en")["title"].startswith("Ana challenges")


TELEGRAM = {"user_agent": "TelegramBot (like TwitterBot)", "accept_language": "en-US"}
SPANISH = {"Accept-Language": "es-MX,es;q=0.9"}


def language_of(card):
    """Of its words, which must also be that of its picture."""
    language = "es" if re.search("dados|Fuerza|torneo", card["description"]) else "en"
    assert f"language={language}" in card["image"]
    return language


def test_every_link_that_a_page_offers_unfolds_in_the_sharers_language_and_opens_in_the_readers(ana, beto):
    User.objects.filter(pk=ana.pk).update(language="en")
    daily.card(beto, *PLAIN)
    for path in (table(ana).get_absolute_url(), opened([], organiser=ana).get_absolute_url(), "/daily/"):
        page = client_of(beto).get(path, headers=SPANISH).text
        link = re.search(r'(?:id="share-link" readonly value="|\n)(http://[^"<]+)', page)[1]
        card = unfold(link, **TELEGRAM)
        assert (language_of(card), card["url"]) == ("es", link)
        assert '<html lang="en"' in client_of(None).get(link, headers={"Accept-Language": "en-GB"}).text


def test_the_link_in_a_tournaments_code_unfolds_too(ana, client):
    path = opened([], organiser=ana).get_absolute_url()
    link = f"http://testserver{path}join/?language=es"
    assert addresses._qr_code(link) in client.get(path, headers=SPANISH).text
    card = unfold(client.get(link, headers=TELEGRAM).url, **TELEGRAM)
    assert (card["title"], language_of(card)) == ("Club night", "es")


def test_a_bare_address_unfolds_in_the_language_of_the_player_whose_page_it_is(ana, beto, cleo):
    User.objects.exclude(pk=ana.pk).update(language="en")
    client_of(ana).get("/", headers=SPANISH)
    review = finished(ana, beto).get_absolute_url() + "replay/"
    paths = [table(ana).get_absolute_url(), review, "/players/Ana/", opened([], organiser=ana).get_absolute_url()]
    assert [language_of(unfold(path, **TELEGRAM)) for path in [*paths, "/players/Beto/"]] == ["es"] * 4 + ["en"]


@pytest.mark.parametrize(("languages", "usual"), [(["es", "en", "es"], "es"), (["en", "es", "en"], "en")])
def test_a_bare_address_that_is_nobodys_unfolds_in_the_language_of_most_players(db, languages, usual):
    for language in languages:
        make_player(browser_language=language)
    assert [language_of(unfold(path, **TELEGRAM)) for path in ("/", "/daily/")] == [usual] * 2
    assert [language_of(unfold(f"/?language={each}", **TELEGRAM)) for each in ("en", "es")] == ["en", "es"]
    assert unfold("/daily/2026-01-01/?language=es", **TELEGRAM)["title"] == "Duelo del día 2026-01-01"


def test_the_longest_names_stay_on_the_picture(db):
    card = unfold(finished(make_player("W" * 20), make_player("Ẅ" * 19 + "x")).get_absolute_url())
    picture = Image.open(BytesIO(card["picture"]))
    for left in (25, 1150):
        assert len(picture.crop((left, 100, left + 25, 560)).getcolors()) == 1


def test_the_typeface_has_every_letter_that_a_name_can():
    font = ImageFont.truetype(ROOT / "static/fonts/inter-names.woff2", 20)
    allowed = [letter for letter in map(chr, range(0x2000)) if nearest_allowed(letter) == letter]
    missing = bytes(font.getmask("\u4e00"))
    assert (len(allowed) > 400, [letter for letter in allowed if bytes(font.getmask(letter)) == missing]) == (True, [])


def test_pictures_are_limited_by_address(client, clock, monkeypatch):
    monkeypatch.setattr(limits, "PREVIEWS", limits.Limit("previews", 1, 60))
    assert [client.get("/preview.png").status_code for _ in range(2)] == [200, 429]
