"""Links that unfold in a chat."""

import re
from html import unescape
from io import BytesIO

import pytest
from PIL import Image, ImageFont

from accounts import limits
from accounts.models import User
from accounts.names import nearest_allowed
from duels.bots import BOTS
from duels.models import Duel
from duels.presenters.pictures import png_of
from duels.services.play import leave
from duels.services.rulings import close_table, set_annulled
from lobby.services.bots import start
from tests.support.duels import LOSING, PLAIN, WINNING, finished, moves, table
from tests.support.players import client_of, make_player
from tests.support.server import ROOT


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
