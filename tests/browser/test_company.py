"""Invitations, spectators, clocks and rematches."""

import re
from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from playwright.sync_api import expect

from accounts.models import Notice
from duels.models import Duel
from tests.support.duels import PLAIN, WINNING, finished, moves, table
from tests.support.players import make_player
from tests.support.services import wait_for
from tests.support.sockets import post


def test_an_invitation_reaches_another_page_and_the_host_hears_each_answer(visit):
    host = visit(make_player("Ana"))
    shy, keen = (visit(make_player(name), "/leaderboard/") for name in ("Tímida", "Beto"))
    expect(host.go("/watch/").find("#online")).to_contain_text("Beto")
    host.go("/")
    duel_id = host.new_game()
    post(
        host.site, f"/duels/{duel_id}/invitations/new/", Duel.objects.get(pk=duel_id).host, status=200, invite="Tímida"
    )
    shy.button("Rechazar", ".toast").click()
    expect(host.find("#toasts")).to_contain_text("Tímida rechazó")

    host.button("Invitar", "#waiting").click()
    host.find("#invitee").press_sequentially("be")
    expect(host.find("#names option")).to_have_attribute("value", "Beto")
    host.find("#invitee").fill("Beto")
    host.button("Invitar", "#share").click()
    expect(host.find("#sent")).to_contain_text(re.compile(r"Beto:\s+invitación enviada"))
    keen.button("Aceptar", ".toast").click()
    assert keen.duel_id() == duel_id
    expect(host.find("#other-plaque")).to_contain_text("Beto")
    host.wait_until(lambda: Notice.objects.get(kind="accepted", duel_id=duel_id).read)


def test_an_invitations_toast_goes_when_it_is_withdrawn_or_the_seat_is_taken(visit):
    ana, bea, guest = make_player(), make_player("Bea"), make_player()
    me, withdrawn, taken, frames = visit(guest, None), table(ana), table(bea), []
    me.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    me.go("/leaderboard/").wait_until(lambda: "inbox" in "".join(frames))  # earlier notices get no toast
    for duel in (withdrawn, taken):
        post(me.site, f"/duels/{duel.pk}/invitations/new/", duel.host, status=200, invite=guest.username)
    expect(me.find(".toast")).to_have_count(2)
    post(me.site, f"/duels/{withdrawn.pk}/invitations/{guest.pk}/withdraw/", ana, status=200)
    expect(me.find(".toast")).to_have_text([re.compile("Bea te invita")])
    post(me.site, f"/duels/{taken.pk}/join/", ana)
    expect(me.find(".toast")).to_have_count(0)


def test_a_visitor_watches_whoever_is_behind_and_is_told_why_the_rest_is_hidden(visit):
    duel = table(make_player(), make_player())
    moves(duel, duel.host, *WINNING[:8])
    fan, guest = visit(path="/watch/"), visit(duel.guest, duel.get_absolute_url())
    fan.find(f"#watch-{duel.pk}").click()
    expect(fan.find("#own-dice")).to_contain_text("la ronda 1 de")
    expect(guest.find("#spectators")).to_have_text("1 espectador")
    guest.roll()
    expect(fan.find("#other-dice .dice")).to_have_attribute("aria-label", " ".join(map(str, guest.faces())))
    guest.score("chance")
    expect(fan.cell("full_house")).to_have_text("25")
    expect(fan.cell("threes")).to_have_attribute("data-state", "hidden")


def test_the_clock_counts_from_the_servers_time_warns_and_closes_the_card(visit):
    duel = table(make_player(), make_player())
    moves(moves(duel, duel.host, *PLAIN), duel.guest, "roll")
    me = visit(duel.guest)
    me.page.clock.set_system_time(timezone.now() + timedelta(hours=5))
    me.go(duel.get_absolute_url())
    expect(me.find("#own-plaque .countdown")).to_have_text(re.compile(r"1[45]:\d\d"))

    def leave_only(seconds):
        deadline = timezone.now() + timedelta(seconds=seconds)
        Duel.objects.filter(pk=duel.pk).update(guest_deadline=deadline, version=F("version") + 1)

    leave_only(50)
    expect(me.find("#toasts")).to_contain_text("Queda menos de un minuto")
    leave_only(0)
    expect(me.find("[data-result=loss]")).to_contain_text("agotó el tiempo")
    expect(me.cells("struck")).to_have_count(13)


def test_a_rematch_seats_both_and_reactions_can_be_muted(visit):
    duel = finished(make_player(), make_player())
    host, guest = (visit(player, duel.get_absolute_url()) for player in (duel.host, duel.guest))
    guest.button("Ofrecer la revancha").click()
    expect(guest.find("#rematch")).to_contain_text("Ofreciste")
    host.button("Aceptar", "#rematch").click()
    for player in (host, guest):
        expect(player.find("[data-action=roll]")).to_be_visible()
    assert host.duel_id() == guest.duel_id() != duel.pk
    wait_for(lambda: duel.guest.notices.get(kind="rematch_accepted").read)

    host.from_the_menu("Reacciones")
    host.page.get_by_label("Silenciar").check()
    host.button("¡Suerte!", "#reactions").click()
    expect(guest.find(".bubble.other")).to_have_text("¡Suerte!")
    guest.button("¡Gracias!", "#table").click()
    expect(guest.find(".bubble.own")).to_have_text("¡Gracias!")
    guest.roll()
    expect(host.find("#other-plaque")).to_contain_text("Ronda 1")
    expect(host.find(".bubble.other")).to_have_count(0)
