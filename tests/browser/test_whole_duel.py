"""Two people sign up and play all 13 rounds, with every gesture."""

import json

from playwright.sync_api import expect

from duels.models import Duel
from duels.rules.scoring import BOXES
from tests.support.duels import EXAMPLE
from tests.support.server import manage
from tests.support.services import wait_for


def sign_up(visit, name):
    visitor = visit(path="/accounts/signup/", reduced_motion="reduce")
    visitor.sign_up(name)
    return visitor


def open_table(host):
    duel_id = host.new_game()
    # Known dice, so that the first round is sure to have a box to strike.
    Duel.objects.filter(pk=duel_id).update(seed=EXAMPLE["seed"], version=1)
    host.page.reload()
    wait_for(lambda: EXAMPLE["commitment"] in host.page.content())
    return duel_id


def strike_yatzy(player):
    player.roll()
    player.cell("yatzy").click()
    expect(player.find("#hint")).to_contain_text("¿Tachar «Yatzy»")
    expect(player.cell("yatzy")).to_have_attribute("data-state", "open")
    player.cell("yatzy").click()
    expect(player.cell("yatzy")).to_have_attribute("data-state", "struck")


def keep_and_use_a_joker(player, clicks):
    player.roll()
    first = player.faces()
    player.drag(3, player.slot(0))
    player.die(1).dblclick()
    assert player.kept() == [1, 3]
    player.roll()
    expect(player.find("[data-action=joker]")).to_be_hidden()
    player.roll()
    faces = player.faces()
    assert (faces[1], faces[3], player.kept()) == (first[1], first[3], [1, 3])
    player.button("Joker (3)").click()
    player.die(0).click(click_count=clicks)
    faces[0] = (faces[0] + clicks - 1) % 6 + 1
    assert player.faces() == faces
    expect(player.cell("chance")).to_have_text(str(sum(faces)))
    player.score("chance")


def rounds(player, joker_clicks):
    """Plays one round each time it is advanced."""
    yield strike_yatzy(player)
    yield keep_and_use_a_joker(player, joker_clicks)
    for box in BOXES[:11]:
        player.roll()
        yield player.score(box)


def check_result(host, guest, tmp_path):
    for player in (host, guest):
        expect(player.find("[data-result]")).to_contain_text("1579 +79")
        expect(player.find("[data-result]")).to_contain_text("1421 -79")
        expect(player.find("[data-result]")).to_contain_text(EXAMPLE["seed"])
        expect(player.find("[data-result]")).to_contain_text(EXAMPLE["commitment"])
    winner = max(host, guest, key=lambda player: player.total())
    expect(winner.find("[data-result]")).to_contain_text("¡Ganaste!")
    guest.find("#proof summary").click()
    with guest.page.expect_download() as download:
        guest.page.get_by_role("link", name="Descargar el acta").click()
    download.value.save_as(tmp_path / "record.json")
    replayed = json.loads(manage("replay", tmp_path / "record.json", "--json").stdout)
    totals = [seat["total"] for seat in replayed["seats"]]
    assert totals == [host.total(), host.total("other")] == [guest.total("other"), guest.total()]


def test_playing_together(visit, tmp_path):
    host, guest = sign_up(visit, "Íñigo"), sign_up(visit, "Fela")
    guest.join(open_table(host))
    expect(host.find("#other-plaque")).to_contain_text("Fela")
    for played, _ in enumerate(zip(rounds(host, 1), rounds(guest, 2), strict=True), 1):
        expect(host.find("[data-seat=other]:is([data-state=scored], [data-state=struck])")).to_have_count(played)
    check_result(host, guest, tmp_path)


def test_playing_one_after_the_other(visit, tmp_path):
    host = sign_up(visit, "Marta")
    duel_id = open_table(host)
    list(rounds(host, 1))
    expect(host.page.get_by_role("link", name="Nuevo juego")).to_be_visible()

    guest = sign_up(visit, "Pau")
    guest.join(duel_id)
    expect(guest.cells("hidden", "other")).to_have_count(13)
    assert guest.total("other") == 0
    play = rounds(guest, 2)
    next(play)
    expect(guest.cells("hidden", "other")).to_have_count(12)
    expect(host.cell("yatzy", "other")).to_have_attribute("data-state", "struck")
    list(play)
    check_result(host, guest, tmp_path)
