import re
from xml.etree import ElementTree

import pytest
from django.conf import settings
from PIL import Image

from accounts.models import User
from accounts.players.data import erase
from accounts.players.faces import FACES
from tests.support.downloads import export
from tests.support.duels import quick_win, table
from tests.support.players import client_of, make_player

FOLDER = settings.ASSETS_DIR / "static/img/faces"
FOX = "img/faces/fox.svg"


def face_of(player):
    return User.objects.get(pk=player.pk).face


def marked_in(page):
    return re.findall(r'name="face" value="(\w*)"[^>]*aria-pressed="true"', page.text)


def test_every_face_has_its_two_pictures_and_no_picture_lacks_a_face():
    assert {path.name for path in FOLDER.iterdir()} == {f"{key}.{kind}" for key in FACES for kind in ("svg", "png")}
    for key in FACES:
        assert ElementTree.parse(FOLDER / f"{key}.svg").getroot().get("viewBox") == "0 0 64 64"
        with Image.open(FOLDER / f"{key}.png") as picture:
            assert picture.size == (160, 160)
            assert picture.getbbox() == (0, 0, 160, 160), f"{key}.png is blank, or does not fill its circle"


@pytest.mark.parametrize("face", ["fox", ""])
def test_the_account_page_stores_and_marks_the_face_that_is_picked(db, face):
    player = make_player(face="owl")
    page = client_of(player).post("/account/face/", {"face": face}, follow=True)
    assert (face_of(player), marked_in(page)) == (face, [face])


@pytest.mark.parametrize("face", ["dragon", "../bots/ada"])
def test_a_face_that_is_not_in_the_set_is_refused(db, face):
    player = make_player(face="owl")
    page = client_of(player).post("/account/face/", {"face": face}, follow=True)
    assert "That is not one of the faces." in page.text
    assert face_of(player) == "owl"


def test_others_see_the_face_in_place_of_the_initial(beto):
    player = make_player("Ana", face="fox")
    paths = [quick_win(player, beto).get_absolute_url(), "/players/Ana/", "/players/Beto/duels/"]
    assert [path for path in paths if FOX not in client_of(beto).get(path).text] == []


def test_an_open_table_shows_its_hosts_face(beto):
    table(make_player(face="fox"))
    assert FOX in client_of(beto).get("/").text


def test_a_link_preview_shows_the_face(ana, client):
    with_the_initial = client.get("/players/Ana/preview.png").content
    User.objects.update(face="fox")
    assert client.get("/players/Ana/preview.png").content != with_the_initial


def test_only_ones_own_profile_links_to_the_faces(ana, beto):
    assert ["/account/#face" in client_of(each).get("/players/Ana/").text for each in (ana, beto)] == [True, False]


def test_a_stored_face_that_does_not_exist_counts_as_none(db):
    client = client_of(make_player("Ana", face="dragon"))
    assert "dragon" not in client.get("/players/Ana/").text
    assert client.get("/players/Ana/preview.png").status_code == 200
    assert marked_in(client.get("/account/")) == [""]


def test_the_face_is_in_the_download_and_goes_with_the_account(db):
    player = make_player(face="fox")
    assert export(player)["account"]["face"] == "fox"
    erase(player)
    assert face_of(player) == ""
