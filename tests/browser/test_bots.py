import pytest
from playwright.sync_api import expect

from duels.rules.scoring import BOXES

pytestmark = pytest.mark.slow


def test_a_newcomer_plays_a_bot_with_tips_and_reviews_the_duel(visit):
    me = visit(reduced_motion="reduce")
    me.find("[data-bot=pip]").click()
    me.sign_up("Novato")
    expect(me.find("#other-plaque")).to_contain_text("BOT")
    for tip in ("keep", "score", "joker"):
        me.roll()
        expect(me.find(".tip:visible")).to_have_attribute("data-tip", tip)
    me.button("Entendido").click()
    expect(me.find(".tip:visible")).to_have_count(0)
    me.score("chance")
    expect(me.find("#other-dice")).to_contain_text("Bot Pip en la ronda 1")
    for box in BOXES[:-1]:
        me.roll()
        me.score(box)

    me.link("Análisis: ¿acierto o suerte?").click()
    expect(me.find(".moments li")).to_have_count(3)
    me.button("Ver").first.click()
    expect(me.find("#own-decision")).to_contain_text("Lo mejor:")
    me.button("Reintentar").first.click()
    me.find(".scores button").first.click()
    expect(me.find("#retry-answer [data-grade]")).to_be_visible()
