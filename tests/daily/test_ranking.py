"""The ranking, and the pages that show it."""

import re
from datetime import date, timedelta
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.players import following
from config.operations import audit, status
from duels.models import Duel, Tally
from duels.presenters.labels import BOX_NAMES
from duels.reviews.cards import review_backlog, review_for
from lobby.daily import ranking, selectors, services
from lobby.daily.models import Bin, Day, Entry
from lobby.moderation import measures
from tests.support.daily import card, crowd, deal
from tests.support.downloads import export
from tests.support.duels import LOSING, PLAIN, WINNING, moves
from tests.support.players import PASSWORD, client_of, make_player, strength_of
from tests.support.races import together

pytestmark = pytest.mark.scaled

TODAY = date(2027, 3, 10)


def entries(day=TODAY):
    return [(each["place"], each["name"]) for each in client_of(None).get(f"/api/daily/{day}/").json()["entries"]]


def findings():
    return list(audit.findings(lambda *progress: None))


def test_a_card_is_ranked_at_once_with_its_reviews_figures_and_equal_cards_share_a_place(
    clock, ana, beto, cleo, client
):
    deal(TODAY)
    for player, played in [(cleo, LOSING), (ana, WINNING), (beto, WINNING)]:
        duel = moves(services.start(player, TODAY).duel, player, *played)
    card(make_player(), "roll")
    assert entries() == [(1, "Ana"), (1, "Beto"), (3, "Cleo")]
    lost = round(review_for(duel, beto.pk).reviews[0].lost, 2)
    assert client.get("/api/daily/2027-03-10/").json()["entries"][1] == {
        "place": 1,
        "name": "Beto",
        "total": 328,
        "lost": lost,
    }
    review_backlog()
    assert findings() == []


def test_every_page_and_every_own_place_agree_with_sorting_all_the_cards(clock, client):
    rng = Random(13)
    cards = crowd(TODAY, [(rng.choice([200, 250, 250, 250, 251, 300]), rng.randrange(4)) for _ in range(160)])
    figures = sorted((-each.total, each.lost) for each in cards)
    expected = {each.player.username: figures.index((-each.total, each.lost)) + 1 for each in cards}
    pages = [client.get("/api/daily/2027-03-10/", {"page": number}).json() for number in range(1, 6)]
    assert [(len(page["entries"]), page["next_page"]) for page in pages] == [
        (50, 2),
        (50, 3),
        (50, 4),
        (10, None),
        (0, None),
    ]
    assert {each["name"]: each["place"] for page in pages for each in page["entries"]} == expected
    spread = selectors.histogram_of(TODAY)
    for each in cards[:20]:
        place = expected[each.player.username]
        assert (selectors.rank_of(each, spread).place, selectors.best_place_of(each.player)) == (
            place,
            (place, TODAY),
        )


def test_the_pages_and_starting_a_card_take_the_same_queries_however_many_play(clock):
    def queries(more):
        crowd(TODAY, [(200 + number % 90, number) for number in range(more)])
        player = make_player()
        client, counts = client_of(player), []
        with CaptureQueriesContext(connection) as starting:
            client.post("/daily/play/")
        counts.append(len(starting))
        duel = card(player, *LOSING)
        for path in ("/", "/daily/", "/daily/?page=2", "/api/daily/2027-03-10/", f"/duels/{duel.pk}/place/"):
            with CaptureQueriesContext(connection) as asked:
                assert client.get(path).status_code == 200
            counts.append(len(asked))
        return counts

    card(make_player(), *PLAIN)
    assert queries(60) == queries(600)


def test_it_stands_apart_from_strength_wins_and_losses_and_no_notice_tells_of_a_loss(clock, ana, client):
    duel = card(ana, *PLAIN)
    assert (strength_of(ana), Tally.objects.exists(), ana.notices.count()) == (1500, False, 0)
    result = client_of(ana).get(duel.get_absolute_url()).text
    assert ("wins" in result.split('id="result"')[1].split("</section>")[0], "Bot Ada's card" in result) == (
        False,
        True,
    )
    assert "against 328 on Bot Ada" in client_of(ana).get(f"/duels/{duel.pk}/replay/").text
    clock.run(hours=25)
    assert duel.pk not in client.get("/players/Ana/duels/").text
    assert client.get("/api/players/Ana/duels/", {"before": duel.pk}).status_code == 400


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_text_to_share_has_the_figures_and_a_square_for_each_round_but_no_box(clock, ana, beto, language):
    card(beto, *WINNING)
    card(ana, *PLAIN[:10], "close")
    page = client_of(ana).get("/daily/", headers={"Accept-Language": language}).text
    title, figures, lost, squares, link = re.search(r"data-share>(.*?)</pre>", page, re.S)[1].splitlines()
    entry = Entry.objects.get(player=ana)
    assert ("2027-03-10" in title, re.findall(r"\d+", figures)) == (True, [str(entry.total), "2", "2"])
    assert (int(re.sub(r"\D", "", lost)), link) == (
        entry.lost,
        f"http://testserver/daily/2027-03-10/?language={language}",
    )
    assert re.fullmatch("[🟩🟨🟧🟥]{5}🟥⬛{7}", squares)
    assert not any(str(name).lower() in (title + figures + lost).lower() for name in BOX_NAMES.values())


def test_the_page_shows_the_costliest_round_of_full_cards_and_my_past_days(clock, ana, beto, cleo):
    card(ana, *WINNING, on=TODAY - timedelta(days=1))
    card(cleo, "roll", "close")
    for player in (ana, beto):
        duel = card(player, *PLAIN)
    by_round = [0] * 13
    for decision in review_for(duel, beto.pk).reviews[0].decisions:
        by_round[decision.round - 1] += decision.lost
    page = " ".join(client_of(ana).get("/daily/").text.split())
    assert f"Round {by_round.index(max(by_round)) + 1} cost the most" in page
    assert f"lost {max(by_round):.1f} points" in page
    assert "above 50% of the others" in page
    assert re.search(r'class="full" href="/daily/2027-03-09/" > 9 <strong>328', page)


def test_a_profile_shows_the_streak_and_the_best_place(clock, ana, beto, client):
    card(beto, *WINNING, on=TODAY - timedelta(days=1))
    card(ana, *LOSING, on=TODAY - timedelta(days=1))
    for player, played in [(beto, WINNING), (make_player(), WINNING), (ana, LOSING)]:
        card(player, *played)
    record = client.get("/players/Ana/").text.split('id="daily-record"')[1]
    assert re.findall(r"<strong>(\d+)</strong>", record) == ["2", "2"]
    assert "/daily/2027-03-09/" in record


def test_a_banned_players_profile_shows_no_streak_until_the_ban_is_undone(clock, ana, mod, client):
    card(ana, *WINNING)
    ban = measures.shut_out(mod, "No", ana)
    assert "Streak" not in client.get("/players/Ana/").text
    measures.undo(mod, "Sorry", ban)
    assert "<strong>1</strong> Streak" in client.get("/players/Ana/").text


def test_the_ranking_narrows_to_those_whom_i_follow_with_their_true_places(clock, ana, beto, cleo):
    for player, played in [(ana, PLAIN), (beto, LOSING), (cleo, WINNING)]:
        card(player, *played)
    following.follow(ana, beto)
    rows = client_of(ana).get("/daily/?followed").context["rows"]
    assert [(row.place, row.player.name) for row in rows] == [(2, "Beto"), (3, "Ana")]


def test_once_finished_i_can_set_another_card_beside_mine(clock, ana, beto):
    card(beto, *WINNING)
    client, path = client_of(ana), "/daily/2027-03-10/cards/Beto/"
    assert "sealed until the date closes" in client.get(path, follow=True).text
    card(ana, *LOSING)
    assert re.findall(r'data-total="(\d+)"', client.get(path).text) == ["300", "328"]


def test_a_moderator_takes_a_card_out_of_the_ranking_and_puts_it_back(clock, ana, beto, mod):
    duel = card(ana, *WINNING)
    card(beto, *LOSING)
    annulment = measures.annul(mod, "Previewed", duel)
    assert (entries(), Day.objects.get().full_cards, findings()) == ([(1, "Beto")], 1, [])
    assert "A moderator took this card out" in client_of(ana).get("/daily/").text
    measures.undo(mod, "Sorry", annulment)
    assert (entries(), findings()) == ([(1, "Ana"), (2, "Beto")], [])


def test_a_card_beside_mine_is_reported_with_its_duel_which_the_moderator_can_annul(clock, ana, beto, mod):
    duel = card(beto, *WINNING)
    client = client_of(card(ana, *LOSING).host)
    assert f"/duels/{duel.pk}/report/" in client.get("/daily/2027-03-10/cards/Beto/").text
    client.post(f"/duels/{duel.pk}/report/", {"reason": "cheating"})
    assert f"annul-{duel.pk}" in client_of(mod).get(f"/admin/moderation/report/{ana.reports.get().pk}/").text


def test_a_banned_player_leaves_the_ranking_until_the_ban_is_undone(clock, ana, beto, mod):
    card(ana, *WINNING)
    card(beto, *LOSING)
    ban = measures.shut_out(mod, "No", ana)
    assert entries() == [(1, "Beto")]
    measures.undo(mod, "Sorry", ban)
    assert entries() == [(1, "Ana"), (2, "Beto")]


@pytest.mark.parametrize("played", [WINNING, WINNING[:4], []])
def test_cards_are_in_the_download_and_leave_the_ranking_with_the_account(clock, ana, beto, played):
    duel = card(ana, *played)
    card(beto, *LOSING)
    assert [(each["date"], each["duel_id"]) for each in export(ana)["daily_cards"]] == [(TODAY, duel.pk)]
    client_of(ana).post("/account/delete/", {"password": PASSWORD})
    assert (entries(), findings()) == ([(1, "Beto")], [])
    assert status.counts()["daily"] == {"dates": 1, "cards_today": 1, "cards_running": 0}


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda: Bin.objects.update(cards=2), "spread of totals"),
        (lambda: Day.objects.update(full_cards=5), "lost by round"),
        (lambda: Day.objects.update(seed="0" * 64), "other dice"),
        (lambda: Entry.objects.update(state="closed"), "does not fit the duel"),
        (lambda: Entry.objects.update(lost=1), "other figures"),
        (lambda: Duel.objects.update(annulled=True), "should not be ranked"),
        (lambda: Entry.objects.all().delete(), "belongs to no date"),
    ],
)
def test_the_audit_finds_each_kind_of_damage(clock, ana, damage, words):
    card(ana, *LOSING)
    review_backlog()
    damage()
    assert words in " ".join(findings())


@pytest.mark.django_db(transaction=True)
def test_processes_that_catch_up_at_once_count_each_card_once():
    today = timezone.localdate()
    deal(today)
    for player in [make_player() for _ in range(3)]:
        moves(services.start(player, today).duel, player, *PLAIN)
    together(*[ranking.rank_backlog] * 3)
    assert (list(Bin.objects.values_list("cards", flat=True)), findings()) == ([3], [])
