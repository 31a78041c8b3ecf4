"""An address that is copied from the address bar unfolds in the language of whoever copied it."""

from playwright.sync_api import expect

from tests.support.duels import finished
from tests.support.players import make_player


def test_the_address_names_my_language_where_a_chat_would_otherwise_get_another(site, visit):
    english, spanish = make_player(language="en"), make_player(language="es")
    me = visit(path=f"/players/{english}/")
    expect(me.page).to_have_url(f"{site.url}/players/{english}/?language=es")
    assert me.go(f"/players/{spanish}/").page.url == f"{site.url}/players/{spanish}/"
    expect(me.go("/daily/?language=en#ranking").page).to_have_url(f"{site.url}/daily/?language=es#ranking")

    review = finished(english, spanish).get_absolute_url() + "replay/"
    me.go(review).link("7").click()
    expect(me.page).to_have_url(f"{site.url}{review}?language=es&round=7")
