from playwright.sync_api import expect

from tests.browser.visitor import PHONE
from tests.support.duels import quick_win
from tests.support.players import make_player

SMALLEST = PHONE | {"viewport": {"width": 320, "height": 548}}


def test_a_player_picks_a_face_finds_a_relative_and_sees_their_score_in_a_result(visit):
    player, relative = make_player(), make_player("Abuela_Pili")
    me = visit(player, "/account/", **SMALLEST)
    me.button("Zorro").click()
    expect(me.button("Zorro")).to_have_attribute("aria-pressed", "true")

    field = me.go("/people/").page.get_by_role("searchbox")
    field.press_sequentially("ela pí")
    expect(me.find("#people .name")).to_have_text(["Abuela_Pili"])
    expect(me.find("#people-found")).to_have_text("Se muestra 1 jugador.")
    expect(field).to_be_focused()

    me.go(quick_win(player, relative).get_absolute_url())
    expect(me.find("#running-score")).to_have_text("Marcador: Tú 1\N{EN DASH}0 Abuela_Pili")
    expect(me.find(".standings .win img[src*='faces/fox']")).to_be_visible()
    for buttons in ("#rematch", "#result .about", "#result .exits"):
        expect(me.find(buttons)).to_be_in_viewport(ratio=1)
