"""The chance to win on the site's pages and in `review`."""

import json
import re
from html import unescape
from io import StringIO

import pytest
from django.core.management import call_command

from duels.models import Duel, StoredStory
from duels.reviews import stories
from duels.reviews.cards import review_backlog
from tests.support import coach, daily
from tests.support.coach import GAMBLED, THE_GAMBLE, between_bots
from tests.support.duels import LOSING, PLAIN, WINNING, finished, moves, table
from tests.support.players import client_of


def words_of(html):
    return " ".join(unescape(re.sub("<[^>]+>", "", html)).split())


def review_of(duel, viewer):
    return client_of(viewer).get(f"/duels/{duel.pk}/replay/")


def turning_point(duel, viewer):
    return words_of(re.search('<p class="turning-point">.*?</p>', review_of(duel, viewer).text)[0])


def reviewed(duel, viewer, tmp_path, *flags):
    (path := tmp_path / "record.json").write_bytes(client_of(viewer).get(f"/duels/{duel.pk}/record.json").content)
    call_command("review", path, *flags, stdout=(output := StringIO()))
    return output.getvalue()


def gambles_in(summary):
    return [each for seat in summary["seats"] for each in seat["decisions"] if "gamble" in each]


def test_each_viewer_is_told_the_turning_point_from_their_own_side(ana, beto):
    duel = between_bots(ana, beto, GAMBLED)
    assert [
        turning_point(duel, viewer).removeprefix("Round 4 was the turning point: ") for viewer in (ana, beto, None)
    ] == [
        "with 6 in “Threes” against 40 in “Large straight”, your chance went from 49% to 28%.",
        "with 40 in “Large straight” against 6 in “Threes”, your chance went from 51% to 72%.",
        "with 6 in “Threes” against 40 in “Large straight”, Ana's chance went from 49% to 28%.",
    ]


def test_two_equal_cards_have_no_turning_point(ana, beto):
    duel = moves(moves(table(ana, beto), ana, *PLAIN), beto, *PLAIN)
    assert turning_point(duel, ana) == "The duel was level from start to finish."


def test_a_closed_card_ends_the_chart_at_the_outcome(ana, beto):
    duel = moves(moves(table(ana, beto), ana, *PLAIN[:4], "close"), beto, *PLAIN)
    assert review_of(duel, ana).context["chart"].chances == [0.5] * 3 + [0] * 11
    assert turning_point(duel, ana).startswith("Round 3 was the turning point: your card was closed early")
    assert "Ana's card was closed early, and your chance went from 50% to 100%" in turning_point(duel, beto)


def test_a_good_gamble_is_shown_with_both_chances_and_is_not_among_the_mistakes(ana, beto):
    page = review_of(between_bots(ana, beto, GAMBLED), ana)
    shown = words_of(re.search("data-gamble>(.*?)</article>", page.text, re.DOTALL)[1])
    assert "Chance to win The gamble: 5% For most points: 2% It gave up 9 points" in shown
    assert [round(mistake.lost) for _, mistake in page.context["mistakes"]] == [5, 4, 4]


def test_trying_the_gamble_again_is_praised_too(ana, beto, client):
    path = f"/duels/{between_bots(ana, beto, GAMBLED).pk}/retry/host/{THE_GAMBLE}/"
    assert "A good gamble. It wins 5% of the time." in words_of(client.get(path, {"move": "roll 5 6"}).text)


def test_practice_calls_a_gamble_good_without_giving_the_chance(ana):
    dice = coach.seed(GAMBLED)
    duel = coach.against_a_bot(ana, (), dice, as_practice=True)
    Duel.objects.filter(pk=duel.pk).update(guest_moves=",".join(coach.perfect(dice, 1.3)))
    moves(duel, ana, *coach.perfect(dice, 2.75)[:THE_GAMBLE])
    panel = client_of(ana).get(f"/duels/{duel.pk}/coach/").text
    assert ("A good gamble" in panel, "%" in panel) == (True, False)


def test_points_lost_are_set_beside_the_bots(ana, beto):
    page = review_of(between_bots(ana, beto, GAMBLED), ana)
    assert "You lost 41 points: you played like Bot Lola." in page.text
    assert [row.lost for row in page.context["scale"]] == [0, 16, 19, 41, 41, 76]


def test_a_card_far_worse_than_any_bots_is_like_none(ana):
    assert "more than any of the bots usually loses" in review_of(coach.against_a_bot(ana, PLAIN), ana).text


def test_the_review_offers_the_record_only_once_there_is_one(ana, beto):
    pages = [review_of(duel, ana) for duel in (finished(ana, beto), daily.card(ana, *PLAIN))]
    assert [(page.status_code, "record.json" in page.text) for page in pages] == [(200, True), (200, False)]


def test_the_command_has_the_pages_figures(ana, beto, tmp_path):
    duel = between_bots(ana, beto, GAMBLED)
    summary = json.loads(reviewed(duel, ana, tmp_path, "--json"))
    assert [0.5, *summary["win_chances"]] == review_of(duel, ana).context["chart"].chances
    (gamble,) = (each for each in gambles_in(summary) if each["number"] == THE_GAMBLE)
    assert (gamble["gamble"], gamble["win_chance"], round(gamble["lost"])) == (
        True,
        {"move": 0.0538, "best": 0.0167},
        9,
    )
    assert "a good gamble: it wins 5%, against 2%" in reviewed(duel, ana, tmp_path)


def test_a_blind_table_has_a_chart_but_no_gambles(ana, beto, tmp_path):
    duel = between_bots(ana, beto, GAMBLED, blind=True)
    summary = json.loads(reviewed(duel, ana, tmp_path, "--json"))
    assert (len(summary["win_chances"]), gambles_in(summary)) == (13, [])
    assert "data-gamble" not in review_of(duel, ana).text


def test_a_daily_card_is_marked_as_one_that_has_nothing_to_gamble_for(ana, clock):
    duel = daily.card(ana, *PLAIN)
    clock.run(days=3)
    assert client_of(ana).get(f"/duels/{duel.pk}/record.json").json()["solo"] is True


@pytest.mark.scaled
@pytest.mark.parametrize("is_reviewed_first", [True, False])
def test_a_story_is_worked_out_once_by_the_job_or_the_first_reader(ana, beto, monkeypatch, is_reviewed_first):
    duel = between_bots(ana, beto, GAMBLED)
    assert not StoredStory.objects.exists()  # No move has waited for it.
    review_backlog() if is_reviewed_first else review_of(duel, None)
    monkeypatch.delattr(stories, "tell")
    review_backlog()
    assert "data-gamble" in review_of(duel, ana).text


@pytest.mark.parametrize("blind", [False, True])
def test_while_a_card_runs_only_the_finished_player_is_told_the_chance(ana, beto, cleo, blind):
    duel = moves(moves(table(ana, beto, blind=blind), ana, *WINNING), beto, *LOSING[:10])
    told = [words_of(client_of(viewer).get(f"/duels/{duel.pk}/chance/").text) for viewer in (ana, beto, cleo, None)]
    assert told == ["After 2 rounds each, your chance to win was 74%.", "", "", ""]
    assert round(100 * review_of(moves(duel, beto, *LOSING[10:]), ana).context["chart"].chances[2]) == 74


def test_the_finished_player_is_told_when_the_duel_is_decided(ana, beto):
    duel = moves(moves(table(ana, beto), ana, *WINNING), beto, *PLAIN[:22])
    told = words_of(client_of(ana).get(f"/duels/{duel.pk}/chance/").text)
    assert told == "Your total is out of reach. Your chance to win: 100%"


def test_a_player_who_gave_up_is_told_no_chance(ana, beto):
    duel = moves(moves(table(ana, beto), ana, *WINNING[:8], "close"), beto, *LOSING[:10])
    assert client_of(ana).get(f"/duels/{duel.pk}/chance/").status_code == 204
