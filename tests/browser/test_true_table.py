"""What the table shows is so, and what is pressed there is done or accounted for."""

from datetime import timedelta
from io import BytesIO
from itertools import combinations_with_replacement, count

import pytest
from django.db.models import F
from django.utils import timezone
from PIL import Image
from playwright.sync_api import expect

from duels.models import Duel
from duels.rules.card import Rules, play_all
from duels.rules.moves import Roll
from duels.rules.scoring import scores
from duels.selectors.duels import load
from tests.support.duels import PLAIN, finished, moves
from tests.support.players import make_player
from tests.support.sockets import post

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });"""
# As on plain http. The browser's own command still copies, and says what.
NO_CLIPBOARD = """delete Navigator.prototype.clipboard; delete Navigator.prototype.share;
    addEventListener("copy", () => (window.copied = document.activeElement.value));"""


def ending_on(duel, *faces):
    """The host's third roll shows these faces, in some order."""
    seeds = (number.to_bytes(32) for number in count())
    seed = next(each for each in seeds if sorted(play_all(Rules(), each, [Roll()] * 3).dice) == sorted(faces))
    Duel.objects.filter(pk=duel.pk).update(seed=seed.hex())
    return moves(duel, duel.host, "roll", "roll", "roll")


class Line:
    """A page's socket, which can be made to carry nothing."""

    def __init__(self, me):
        self.is_cut = False
        me.page.route_web_socket("**/ws/duels/**", self._connect)

    def _connect(self, page_side):
        server_side = page_side.connect_to_server()
        page_side.on_message(lambda message: self.is_cut or server_side.send(message))


def sit(visit, duel, script="", **options):
    me = visit(duel.host, None, **options)
    me.page.add_init_script(script)
    me.line = Line(me)
    return me.go(duel.get_absolute_url())


def turn_a(me, face):
    me.button("Joker (3)").click()
    me.die(me.faces().index(face)).click()


def run_out_of_time(duel):
    Duel.objects.filter(pk=duel.pk).update(
        host_deadline=timezone.now() - timedelta(seconds=1), version=F("version") + 1
    )


def test_the_page_scores_every_roll_as_the_rules_do(visit):
    every_roll = list(combinations_with_replacement(range(1, 7), 5))
    script = """async (rolls) => {
        const { scores } = await import("/static/js/scoring.js");
        return rolls.map((dice) => Object.fromEntries(scores(dice)));
    }"""
    assert visit().page.evaluate(script, every_roll) == [scores(dice) for dice in every_roll]


def test_offline_the_offers_follow_a_joker(visit, duel):
    me = sit(visit, ending_on(duel, 5, 4, 5, 5, 4))
    expect(me.cell("full_house")).to_have_text("25")
    me.line.is_cut = True
    turn_a(me, 5)
    assert me.cells("offer").all_inner_texts() == ["8", "10", "6", "24"]
    expect(me.cell("full_house")).to_have_attribute("aria-label", "Full House: libre")
    me.cell("full_house").click()
    me.line.is_cut = False
    me.wait_for_box("full_house")
    assert load(duel.pk).seats[0].last_move == "score full_house"


@pytest.mark.parametrize(
    ("box", "move"), [("sixes", "score sixes"), ("yatzy", "score yatzy"), ("twos", "score twos joker 1 2")]
)
def test_a_joker_is_spent_only_if_it_adds_points(visit, duel, box, move):
    me = sit(visit, ending_on(duel, 6, 5, 1, 6, 6))
    turn_a(me, 1)
    me.score(box)
    assert load(duel.pk).seats[0].last_move == move
    expect(me.find("#hint")).to_have_text(
        "" if "joker" in move else "Ahí el joker no sumaba nada, así que lo conservas."
    )


def test_escape_cancels_a_joker(visit, duel):
    me = sit(visit, ending_on(duel, 6, 5, 1, 6, 6))
    turn_a(me, 1)
    me.page.keyboard.press("Escape")
    assert (sorted(me.faces()), me.cell("ones").inner_text()) == ([1, 5, 6, 6, 6], "1")
    expect(me.button("Joker (3)")).to_have_attribute("aria-pressed", "false")


def test_a_score_made_offline_is_sent_after_a_reload(visit, duel):
    me = sit(visit, moves(duel, duel.host, "roll"))
    points, me.line.is_cut = sum(me.faces()), True
    me.cell("chance").click()
    me.find("[data-action=roll]").click()
    me.page.reload()
    expect(me.find("#own-chance[data-sent]")).to_have_text(str(points))
    me.line.is_cut = False
    me.wait_for_box("chance")
    me.wait_for_dice()
    assert (load(duel.pk).host_moves, me.find(".toast").count()) == ("roll,score chance,roll", 0)


@pytest.mark.parametrize("is_open", [True, False], ids=["with the page open", "on coming back"])
def test_a_score_that_the_clock_overtook_is_said_to_be_lost(visit, duel, is_open):
    me = sit(visit, moves(duel, duel.host, "roll"))
    me.line.is_cut = True
    me.cell("chance").click()
    if not is_open:
        me.go("/rules/")
    run_out_of_time(duel)
    me.wait_until(lambda: load(duel.pk).seats[0].card.closed)
    if not is_open:
        me.go(duel.get_absolute_url())
    expect(me.find("#toasts")).to_contain_text("«Oportunidad» no llegó a enviarse")


@pytest.mark.parametrize(
    ("close", "own", "other"),
    [
        (lambda site, duel: run_out_of_time(duel), "Se te acabó el tiempo", "Agotó el tiempo"),
        (lambda site, duel: post(site, f"/duels/{duel.pk}/give-up/", duel.host), "Te rendiste", "Se rindió"),
    ],
    ids=["time", "giving up"],
)
def test_both_players_read_why_a_card_closed(visit, site, duel, close, own, other):
    me, opponent = sit(visit, moves(duel, duel.host, "roll")), visit(duel.guest, duel.get_absolute_url())
    close(site, duel)
    expect(me.find("#prompt")).to_contain_text(own)
    expect(opponent.find("#other-plaque")).to_contain_text(other)
    expect(opponent.find(".toast")).to_contain_text("termina tu tarjeta")


def test_a_move_that_is_ahead_of_a_restored_card_is_dropped_and_play_goes_on(visit, duel):
    me = sit(visit, moves(duel, duel.host, "roll", "score ones", "roll"))
    me.line.is_cut = True
    me.cell("chance").click()
    me.go("/rules/")
    Duel.objects.filter(pk=duel.pk).update(host_moves="roll", version=F("version") + 1)
    me.line.is_cut = False
    me.go(duel.get_absolute_url())
    expect(me.find("#toasts")).to_contain_text("no llegó a enviarse")
    me.score("chance")
    assert load(duel.pk).host_moves == "roll,score chance"


def test_a_double_tap_on_a_reaction_sends_one_and_brings_no_refusal(visit, duel):
    me = sit(visit, duel, phone=True)
    expect(me.find("#own-clock .countdown")).not_to_be_empty()
    me.find("#react-nice").dblclick()
    me.roll()
    assert (me.find(".bubble").count(), me.find(".toast").count()) == (1, 0)


def test_the_result_is_whole_though_htmx_failed_to_load_at_first(visit):
    duel = finished(make_player(), make_player())
    me = visit(duel.host, None)
    me.page.route("**/htmx*", lambda route: route.abort("connectionreset"), times=1)
    expect(me.go(duel.get_absolute_url()).find("#offer-rematch")).to_be_visible()


def test_it_plays_where_site_data_is_blocked(visit, duel):
    me = sit(visit, duel, BLOCK_STORAGE)
    me.roll()
    me.page.keyboard.press("2")
    assert me.kept() == [1]
    me.score("chance")
    me.button("Ajustes").click()
    me.page.get_by_label("Sonido", exact=True).uncheck()


def test_the_top_row_of_an_azerty_keyboard_keeps_dice(visit, duel):
    me = sit(visit, moves(duel, duel.host, "roll"))
    for digit, key in [(1, "&"), (2, "é"), (5, "(")]:
        me.find("body").dispatch_event("keydown", {"key": key, "code": f"Digit{digit}"})
    assert me.kept() == [0, 1, 4]


def test_after_a_drag_the_keys_follow_the_order_in_view(visit, duel):
    me = sit(visit, moves(duel, duel.host, "roll"))
    me.drag(0, me.slot(4))
    me.page.keyboard.press("1")
    assert me.kept() == [0, 1]
    me.page.keyboard.press("5")
    assert me.kept() == [1]


def test_in_forced_colours_the_rolls_left_can_be_read(visit, duel):
    me = sit(
        visit, moves(duel, duel.host, "roll"), forced_colors="active", device_scale_factor=3, reduced_motion="reduce"
    )
    first, second, spent = (is_light_in_the_middle(pip) for pip in me.find(".rolls i").all())
    assert first == second != spent
    expect(me.find("[data-action=roll]")).to_have_accessible_description("Tiradas restantes: 2")


def is_light_in_the_middle(element):
    picture = Image.open(BytesIO(element.screenshot())).convert("L")
    return picture.getpixel((picture.width // 2 - 2, picture.height // 2 - 2)) > 127


def test_giving_up_offline_says_so_and_stays_at_the_table(visit, duel):
    me = sit(visit, moves(duel, duel.host, "roll"))
    # The browser still believes that it is online.
    me.page.route(lambda url: "/static/" not in url, lambda route: route.abort())
    me.from_the_menu("Rendirse")
    me.button("Rendirse", "#give-up").click()
    expect(me.find("#give-up .toast")).to_contain_text("No hay conexión")


def test_after_the_last_box_the_focus_is_on_what_comes_next(visit, duel):
    me = sit(visit, moves(duel, duel.host, *PLAIN[:-1]))
    me.cell("chance").press("Enter")
    expect(me.find("#prompt[data-step=watch]")).to_be_focused()


@pytest.mark.parametrize("size", [(320, 548), (390, 664), (412, 780), (548, 320), (740, 360)])
def test_no_button_of_the_result_comes_up_where_the_boxes_were(visit, duel, size):
    moves(moves(duel, duel.guest, *PLAIN), duel.host, *PLAIN[:-1])
    me = sit(visit, duel, phone=True, reduced_motion="reduce", viewport={"width": size[0], "height": size[1]})
    spots = [me.centre(cell) for cell in me.find("button.cell").all()]
    me.cell("chance").tap()
    me.cell("chance").tap()
    expect(me.find("#offer-rematch")).to_be_visible()
    expect(me.find(".settling")).to_have_count(0)
    under = (
        "spots => spots.flatMap(([x, y]) => document.elementFromPoint(x, y).closest('a, button')?.textContent ?? [])"
    )
    assert me.page.evaluate(under, spots) == []


def test_on_plain_http_a_link_and_a_result_are_copied(visit):
    duel = finished(make_player("Gana"), make_player("Pierde"))
    me = sit(visit, duel, NO_CLIPBOARD)
    me.button("Compartir", ".result").click()
    expect(me.find("#share-result")).to_have_text("Copiado")
    link = f"{me.page.url}?language=es"
    assert me.page.evaluate("copied") == f"Gana 328 \u2013 Pierde 300. Yatzy para dos, con los mismos dados: {link}"
    me.from_the_menu("Compartir")
    me.button("Copiar").click()
    expect(me.find("[data-copy]")).to_have_text("Copiado")
    assert me.page.evaluate("copied") == link
    expect(me.find("[data-copy]")).to_have_text("Copiar")


def test_a_device_with_a_share_sheet_gets_the_result(visit):
    duel = finished(make_player(), make_player())
    me = sit(visit, duel, "navigator.share = async (what) => (window.shared = what);")
    me.button("Compartir", ".result").click()
    assert me.page.evaluate("shared.url") == f"{me.page.url}?language=es"


def test_no_name_at_a_table_is_left_to_a_translator(visit, duel):
    me = sit(visit, moves(moves(duel, duel.guest, "roll"), duel.host, "roll", "score chance"))
    for player in (duel.host, duel.guest):
        assert set(me.page.get_by_text(player.username).evaluate_all("all => all.map((each) => each.translate)")) == {
            False
        }
