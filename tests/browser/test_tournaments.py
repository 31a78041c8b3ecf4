"""A club night, as its organiser and its players see it."""

import re

import pytest
from django.db.models import F
from django.utils import timezone
from playwright.sync_api import expect

from accounts.models import User
from duels.models import Duel
from lobby.tournaments.models import Tournament
from tests.support.duels import PLAIN, moves
from tests.support.players import make_player
from tests.support.sockets import post
from tests.support.tournaments import duels_in_play, end_the_break, opened, play_round, start, started

SMALL_PHONE = {"phone": True, "viewport": {"width": 375, "height": 553}}


def arrive_and_play(phones, duel, *seats):
    """Each is at the table without a press, and plays a round there. The other twelve are played for them."""
    for seat in seats or duel.seats:
        phone = phones[str(seat.player)]
        expect(phone.page).to_have_url(re.compile(f"/duels/{duel.pk}/$"))
        phone.roll()
        phone.score("chance")
        moves(duel, seat.player, *PLAIN[:-2])


@pytest.mark.release
def test_five_players_get_through_three_rounds_with_a_late_joiner_and_a_no_show(visit):
    organiser = visit(make_player("Rosa"))
    organiser.link("Torneos", "header").click()
    organiser.link("Organizar uno").click()
    organiser.page.fill("[name=name]", "Martes de club")
    organiser.button("8 3 rondas").click()
    expect(organiser.find("#length")).to_contain_text("30\xa0min")
    organiser.button("Abrir el torneo").click()
    expect(organiser.find("#share-link")).to_have_value(re.compile(r"/tournaments/\d+/\?language=es$"))
    tournament = Tournament.objects.get(name="Martes de club")
    link = f"{tournament.get_absolute_url()}join/"  # which the code holds
    wall = visit(path=f"{tournament.get_absolute_url()}projector/")
    expect(wall.find(".qr svg")).to_be_visible()

    def scan_and_sign_up(name):
        phones[name] = visit(path=link, **SMALL_PHONE)
        phones[name].sign_up(name)
        expect(phones[name].find("#own")).to_contain_text("Ya estás dentro.")
        expect(wall.find("#standings")).to_contain_text(name)

    phones = {}
    for name in ("Ana", "Beto", "Cleo", "Dani"):
        scan_and_sign_up(name)
    absent = User.objects.get(username="Dani")
    phones["Dani"].page.goto("about:blank")
    organiser.button("Empezar la ronda 1").click()
    expect(organiser.find("#holding-up")).to_contain_text("Dani (sin tirar)")
    scan_and_sign_up("Eva")

    missed, played = sorted(duels_in_play(tournament), key=lambda duel: not duel.seat_of(absent.pk))
    arrive_and_play(phones, played)
    no_show = missed.seat_of(absent.pk)
    arrive_and_play(phones, missed, no_show.other)
    Duel.objects.filter(pk=missed.pk).update(version=F("version") + 1, **{f"{no_show.side}_deadline": timezone.now()})
    expect(phones[str(no_show.other.player)].find("#result")).to_contain_text("el punto es tuyo")
    expect(wall.find("#stage")).to_contain_text("La ronda 2 empieza en")

    end_the_break(tournament)
    expect(wall.find("#stage")).to_contain_text("Ronda 2 de 3")
    first, second = duels_in_play(tournament)
    arrive_and_play(phones, first)
    phones["Dani"].go(tournament.get_absolute_url()).button("Ya estoy de vuelta").click()
    watcher = phones[str(first.host)]
    watcher.link("Clasificación y otras mesas").click()
    watcher.link("Mirar").click()
    assert watcher.duel_id() == second.pk
    arrive_and_play(phones, second)

    organiser.button("Empezar la ronda 3").click()
    expect(wall.find("#pairings")).to_contain_text("Descansa")
    for duel in duels_in_play(tournament):
        arrive_and_play(phones, duel)
    expect(wall.find("#best-play")).to_be_visible()
    standings = organiser.page.request.get(f"{wall.site.url}/api/tournaments/{tournament.pk}/").json()["standings"]
    results = {each["name"]: each["results"] for each in standings}
    assert (results["Dani"][:2], results["Eva"][0]) == (["forfeited", "missed"], "missed")
    assert sum(each["points"] for each in standings) == 7
    expect(wall.find("#standings .name")).to_have_text([each["name"] for each in standings])
    expect(wall.find("#podium .place-1")).to_contain_text(standings[0]["name"])
    with organiser.page.expect_download() as download:
        organiser.link("Descargar la clasificación").click()
    assert f"1;{standings[0]['name']};" in download.value.path().read_text("utf-8-sig")


def test_a_player_who_is_elsewhere_is_told_and_one_who_comes_late_is_still_taken_to_the_table(visit, site):
    reader, sleeper = make_player(), make_player()
    tournament = opened([reader, sleeper])
    elsewhere = visit(reader, "/rules/", **SMALL_PHONE)
    wall = visit(reader, f"{tournament.get_absolute_url()}projector/")
    post(site, f"/tournaments/{tournament.pk}/start/", tournament.organiser)
    expect(elsewhere.find(".toast")).to_contain_text(f"juegas contra {sleeper}")
    expect(wall.link("Ir al duelo", "#toasts")).to_be_visible()
    assert elsewhere.page.url.endswith("/rules/")
    elsewhere.link("Ir al duelo", "#toasts").click()
    expect(wall.find(".toast")).to_have_count(0)
    late = visit(sleeper, tournament.get_absolute_url())
    assert elsewhere.duel_id() == late.duel_id() == duels_in_play(tournament)[0].pk
    late.from_the_menu("Ir al torneo")
    expect(late.link("Ir a mi mesa")).to_be_visible()


def test_the_organiser_is_asked_before_a_removal_and_before_the_end(visit):
    gone = make_player("Fran")
    tournament = opened([gone, make_player("Gema")])
    organiser = visit(tournament.organiser, tournament.get_absolute_url(), **SMALL_PHONE)
    expect(organiser.find("#controls")).to_contain_text("Sin conectar: Fran, Gema")
    organiser.find(f"#remove-{gone.pk}").click()
    expect(organiser.find("#confirm h2")).to_have_text("¿Sacar a Fran?")
    organiser.button("Sí").click()
    expect(organiser.button("Readmitir a Fran")).to_be_in_viewport()
    organiser.button("Cancelar el torneo").click()
    organiser.button("Sí").click()
    expect(organiser.find("#stage")).to_contain_text("Cancelado")


def test_ending_it_now_does_nothing_if_the_next_round_begins_while_the_organiser_is_asked(visit, site):
    tournament = play_round(started(4))
    Tournament.objects.filter(pk=tournament.pk).update(is_held=True)  # or a slow browser could miss the break
    organiser = visit(tournament.organiser, tournament.get_absolute_url())
    organiser.find("#ask-to-end").click()
    post(site, f"/tournaments/{tournament.pk}/start/", tournament.organiser)
    expect(organiser.find("#stage")).to_contain_text("Ronda 2 de 3")
    organiser.button("Sí").click()
    expect(organiser.find("#toasts")).to_contain_text("no se hizo nada")
    expect(organiser.find("#stage")).to_contain_text("Ronda 2 de 3")


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)])
def test_the_projector_shows_sixteen_at_once(visit, size):
    tournament = start(play_round(started(16, rounds=5, name="W" * 20 + " de Yatzy en el Ateneo de Ruzafa")))
    viewport = dict(zip(("width", "height"), size, strict=True))
    wall = visit(tournament.organiser, f"{tournament.get_absolute_url()}projector/", viewport=viewport)
    for rows in ("#standings tbody tr", ".board"):
        expect(wall.find(rows).last).to_be_in_viewport(ratio=0.99)


def test_the_projector_turns_the_pages_of_a_longer_list(visit):
    wall = visit(path=None)
    wall.page.clock.install()
    last = wall.go(f"{started(32).get_absolute_url()}projector/").find("#standings tbody tr").last
    expect(last).not_to_be_in_viewport()
    wall.page.clock.run_for(8000)
    expect(last).to_be_in_viewport()
