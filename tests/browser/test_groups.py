"""A family founds a group, and keeps score over two months."""

from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime

import time_machine
from django.utils import timezone
from playwright.sync_api import expect

from lobby.groups.services import membership
from lobby.moderation import measures
from tests.browser.test_daily import set_clock, site_options  # noqa: F401 - a fixture
from tests.support.groups import counted_by_hand, founded, played
from tests.support.players import make_moderator, make_player

SMALL_PHONE = {"phone": True, "viewport": {"width": 320, "height": 548}}


def test_a_name_a_link_and_a_sign_up_put_a_relative_in_the_group_until_an_admin_removes_them(visit):
    founder = visit(make_player("Rosa"), "/groups/new/")
    founder.page.fill("[name=name]", "Los Pérez")
    founder.page.keyboard.press("Enter")
    relative = visit(path=None, **SMALL_PHONE)
    relative.page.goto(founder.find("[data-invite]").get_attribute("href"))
    relative.find("[data-action=join]").click()
    relative.sign_up("Nico")
    expect(relative.find("h1")).to_have_text("Los Pérez")
    expect(relative.find("[data-member]")).to_have_count(2)
    expect(relative.find('[data-member="Nico"]')).to_have_attribute("data-points", "0")
    expect(relative.find('[data-member="Rosa"]')).to_contain_text("Retar")

    founder.find("#members").click()
    founder.button("Sacar").click()
    founder.find("#confirmed").click()
    expect(founder.find(".members li")).to_have_count(1)


@contextmanager
def on_the_tenth_of(site, month):
    """Moves the server's clock and the test's own to that month of next year."""
    moment = datetime(timezone.now().year + 1, month, 10, 12, tzinfo=UTC)
    set_clock(site, moment)
    with time_machine.travel(moment):
        yield


def table_in(visitor):
    """The name, the points and the margin of each line that has a place."""
    rows = visitor.find("[data-member]:has(.points .note)").all()
    figures = [(row.get_attribute("data-points"), row.locator(".points .note").text_content()) for row in rows]
    return [
        (row.get_attribute("data-member"), float(points), int(margin.split()[-1]))
        for row, (points, margin) in zip(rows, figures, strict=True)
    ]


def wins_in_the_grid(visitor):
    rows = visitor.find("[data-grid-row]").all()
    names = [row.get_attribute("data-grid-row") for row in rows]
    return Counter(
        {
            (name, opponent): int(cell.split("\N{EN DASH}")[0].strip() or 0)
            for name, row in zip(names, rows, strict=True)
            for opponent, cell in zip(names, row.locator("td").all_text_contents(), strict=True)
        }
    )


def test_five_over_two_months_with_a_late_joiner_a_leaver_and_an_annulled_duel(site, visit):
    ana, beto, cleo, late, leaver = map(make_player, ["Ana", "Beto", "Cleo", "Dora", "Emilio"])
    march, april = [], []  # the duels that should count, as the test itself keeps them

    def play(month, host, guest, totals):
        month.append((host.username, guest.username, *totals))
        return played(host, guest, totals)

    with on_the_tenth_of(site, 3):
        group = founded(ana, beto, cleo, leaver)
        to_annul = played(ana, beto, (18, 0))
        for totals in [(18, 0), (18, 18), (0, 300), (0, 18), (18, 0)]:  # The last is the pair's fifth, even then.
            play(march, ana, beto, totals)
        play(march, leaver, cleo, (328, 300))
        play(march, beto, leaver, (18, 0))
        played(late, ana, (18, 0))
    with on_the_tenth_of(site, 4):
        membership.join(group.code, late)
        play(april, late, ana, (18, 0))
        play(april, late, cleo, (0, 0))
        play(april, leaver, beto, (18, 0))
        membership.leave(group.pk, leaver)
        played(leaver, cleo, (18, 0))
        me = visit(cleo, None, **SMALL_PHONE)
        me.wait_until(cleo.notices.filter(kind="month_won").exists)
        measures.annul(make_moderator(), "Fixed", to_annul)

        me.go(group.get_absolute_url())
        assert table_in(me) == counted_by_hand(april)
        assert wins_in_the_grid(me) == Counter(
            (one, other) if mine > theirs else (other, one)
            for one, other, mine, theirs in march + april
            if mine != theirs
        )
        assert me.find(".grid-frame").evaluate("frame => frame.scrollWidth <= frame.clientWidth")
        assert me.page.evaluate("document.documentElement.scrollWidth") == 320
        expect(me.find("[data-champion]")).to_have_text([counted_by_hand(march)[0][0]])
        me.page.evaluate("() => { navigator.share = async (message) => { window.shared = message.text; }; }")
        me.button("Compartir la clasificación").click()
        me.wait_until(lambda: "1. Dora: 1½ (+18) 🏆" in me.page.evaluate("window.shared ?? ''"))
        me.find("#month [rel=prev]").click()
        expect(me.find("#month-title")).to_contain_text("Marzo")
        assert table_in(me) == counted_by_hand(march)
