"""In every window from 320x548 up, upright or sideways, and in every state, all is in view and nothing overlaps.

With the browser's text enlarged the page may scroll. With the "Large text" preference it may not.
"""

import re
from functools import partial

import pytest
from playwright.sync_api import expect

from duels.models import Duel, Status
from duels.services.bots import BOTS
from duels.services.play import leave
from lobby.services import bots, invitations
from lobby.services.departures import block
from lobby.services.tables import join
from tests.browser.windows import A_FEW, ENLARGED, FAULTS, PREFERENCE, WINDOWS, Findings
from tests.support import daily
from tests.support.duels import LOSING, PLAIN, WINNING, moves, table
from tests.support.players import make_player
from tests.support.sockets import Socket, at_table, post

IN_PLAY = ["#own-clock .countdown", "#card", "[data-die]", "[data-slot]", "[data-action=roll]", "#ask-menu"]
GIVEN_TO_THE_CARD = ["#other-dice .die", "[data-reaction]", ".last-round"]  # by the "Large text" preference
BEFORE_A_JOKER = WINNING[: [number for number, move in enumerate(WINNING) if "joker" in move][1]]
# The dice fall as far apart, and as askew, as they can.
EXTREMES = "let draws = 0; Math.random = () => [0, 0, 0.999, 0.999, 0.999, 0, 0, 0.999][draws++ % 8];"


# Spanish has the longer texts, so it is the language that is more likely not to fit.
@pytest.fixture(params=["es", pytest.param("en", marks=pytest.mark.release)])
def window(request, visit):
    def open_window(player, duel):
        me = visit(player, None, locale=request.param, has_touch=True, reduced_motion="reduce")
        me.page.add_init_script(EXTREMES)
        me.page.clock.install()  # so that a toast can be made to stay
        me.go(duel.get_absolute_url())
        expect(me.find("#later[data-done]")).to_be_attached()
        me.page.wait_for_function(
            "() => document.fonts.status === 'loaded' && !document.querySelector('.htmx-request')"
        )
        expect(me.find("[data-deadline]:empty")).to_have_count(0)
        return me

    return open_window


def widest():
    return make_player(f"{make_player().pk:W>20}")


def sweep(me, *required):
    def faults_in(width, height, **options):
        has_room = width < height and width >= 360 and height >= 664
        options = {"within": "#table", "required": required, "leastTarget": 44 if has_room else 28} | options
        return me.page.evaluate(FAULTS, options)

    found = Findings()
    me.page.clock.pause_at(me.page.evaluate("Date.now() / 1000") + 1)
    found.look(me, WINDOWS, "", faults_in)
    for size in ENLARGED:
        found.look(me, A_FEW, size, partial(faults_in, mayScroll=True, leastTarget=28))
    kept = [each for each in required if each not in GIVEN_TO_THE_CARD]
    found.look(me, [*A_FEW, (360, 640), (1366, 650)], PREFERENCE, partial(faults_in, required=kept, leastTarget=28))
    me.page.clock.resume()
    found.check()


def test_a_first_duel_with_each_of_its_hints(window):
    player = widest()
    me = window(player, bots.start(player, BOTS["lola"]))
    sweep(me, *IN_PLAY, "#prompt")
    for tip in ("keep", "score", "joker"):
        me.roll()
        sweep(me, *IN_PLAY, f"[data-tip={tip}]")
    me.score("chance")
    sweep(me, *IN_PLAY, ".last-round", "#lead strong")


def test_long_names_with_a_joker_a_question_and_an_opponent_who_rolls(window):
    duel = table(widest(), widest())
    moves(moves(duel, duel.guest, *LOSING[:14]), duel.host, *BEFORE_A_JOKER)
    me = window(duel.host, duel)
    if me.find(".tip:visible").count():
        me.find(".tip:visible button").click()
    company = ["#other-progress > *", "#other-clock .countdown", "#other-dice .die", "[data-reaction]", "#lead strong"]
    with Socket(me.site, f"/ws/duels/{duel.pk}/"):
        me.find("[data-action=joker]").click()
        me.die(0).click()
        expect(me.find("#spectators")).to_be_visible()
        sweep(me, *IN_PLAY, *company, "#hint", "#spectators", "[data-action=joker]")
    me.find("button.cell:not([aria-disabled])").first.tap()
    sweep(me, *IN_PLAY, "[data-armed]", "#hint")
    with at_table(me.site, duel, duel.guest) as opponent:
        opponent.move(*LOSING[14:])
    expect(me.find(".last-round")).to_be_attached()
    sweep(me, *IN_PLAY, ".last-round", "[data-reaction]")


def test_far_behind_in_the_last_round(window):
    duel = table(widest(), widest())
    me = window(duel.host, moves(moves(duel, duel.guest, *WINNING), duel.host, *PLAIN[:-1]))
    expect(me.find("#lead strong")).to_have_text(re.compile(r"\d{3}"))
    sweep(me, *IN_PLAY, "#lead strong")


def test_a_toast_and_a_lost_connection_cover_nothing(window):
    duel, other = table(widest(), widest()), table(widest())
    me = window(duel.host, moves(moves(duel, duel.guest, "roll"), duel.host, "roll"))
    expect(me.find("#inbox")).to_be_attached()
    post(me.site, f"/duels/{other.pk}/invitations/new/", other.host, status=200, invite=duel.host.username)
    expect(me.find(".toast")).to_be_visible()
    sweep(me, *IN_PLAY, ".toast .button", "[data-tip=keep]")
    me.find(".toast .dismiss").click()
    me.page.evaluate("document.querySelector('#offline').hidden = false")
    sweep(me, *IN_PLAY, "#offline")


def test_waiting_for_an_opponent(window):
    player = widest()
    duel = table(player, max_strength=1800)
    me = window(player, duel)
    sweep(me, *IN_PLAY, "#ask-invite", "#ask-bot")
    sweep(window(None, duel), "#card", "#sit")
    table(widest())
    Duel.objects.filter(status=Status.WAITING).update(rated=False)  # so that quick play finds none
    me.go("/").find("#quick-play").click()
    expect(me.find("#own-clock .countdown")).not_to_be_empty()
    sweep(me, *IN_PLAY, "#ask-meanwhile", "#to-other-tables")


def test_watching_and_the_result(window):
    duel = table(widest(), widest())
    moves(moves(duel, duel.guest, *LOSING[:10]), duel.host, *PLAIN[:9])
    sweep(window(None, duel), "#card", ".watched .die", "#own-clock .countdown", "#lead strong")
    me = window(duel.host, moves(duel, duel.host, "close"))
    sweep(me, "#card", "#other-dice .die", "#prompt .primary")
    post(me.site, f"/duels/{duel.pk}/give-up/", duel.guest)
    expect(me.find("#skill-or-luck")).not_to_be_empty()
    expect(me.find("#offer-rematch")).to_be_visible()
    sweep(me, "#verdict", "#offer-rematch", "#share-result")
    sweep(window(None, duel), "#verdict", ".result .primary")


def test_the_notice_that_an_offered_seat_was_taken_covers_nothing_and_closes(window):
    duel, invitee = table(widest()), widest()
    invitations.invite(duel, duel.host, invitee)
    me = window(invitee, duel)
    sweep(me, "#card", ".invitation .primary")
    guest = widest()
    post(me.site, f"/duels/{duel.pk}/join/", guest)
    notice = me.find(".invitation [href$='/challenge/']")
    expect(notice).to_be_visible()
    moves(moves(duel, guest, *LOSING[:10]), duel.host, *PLAIN[:9])
    me.page.reload()
    expect(me.find("#lead strong")).to_be_visible()
    sweep(me, "#card", ".watched .die", ".invitation .button")
    moves(moves(duel, guest, "close"), duel.host, "close")
    sweep(window(invitee, duel), "#verdict", ".invitation .button")
    me.find(".close-notice").click()
    expect(notice).to_be_hidden()


def test_that_notice_covers_nothing_at_a_table_that_has_a_new_host_or_is_gone(window):
    duel, invitee, guest = table(widest()), widest(), widest()
    invitations.invite(duel, duel.host, invitee)
    duel = leave(join(duel, guest), duel.host_id)
    sweep(window(invitee, duel), "#card", "#sit", ".invitation .button")
    block(guest, invitee)
    sweep(window(invitee, duel), "#card", ".why-not", ".invitation .button")
    sweep(window(invitee, leave(duel, guest.pk)), "#card", "#prompt", ".invitation .button")


def test_a_daily_card_from_its_start_to_its_place(window):
    duel = daily.card(widest())
    sweep(window(duel.host, duel), *IN_PLAY, "#prompt")
    sweep(window(None, duel), "#card", "#prompt")
    moves(duel, duel.host, *PLAIN[:9], "close")
    sweep(window(duel.host, duel), ".place", ".squares", "#share-result")
    sweep(window(None, duel), ".place")


def test_the_sweep_sees_what_it_is_for(visit, duel):
    me = visit(duel.host, duel.get_absolute_url())
    me.page.evaluate("document.querySelector('[data-action=roll]').style.translate = '0 -5rem'")
    me.page.evaluate("document.querySelector('#card').style.translate = '-9rem 9rem'")
    me.page.evaluate("document.querySelector('#prompt').style.fontSize = '11px'")
    faults = " ".join(me.page.evaluate(FAULTS, {"within": "#table", "required": ["#hint"], "leastTarget": 200}))
    for words in ("overlaps", "out of view", "under 200 px", "under 12 px", "not showing", "scrolls"):
        assert words in faults
