import pytest

from duels.models import Duel
from duels.reviews.cards import BATCH, backlog, review_backlog
from tests.support.duels import WINNING, finished, moves, quick_win, table
from tests.support.players import client_of


def test_the_review_explains_the_margin_and_starts_with_my_costliest_moments(ana, beto):
    page = client_of(beto).get(f"/duels/{finished(ana, beto).pk}/replay/")
    assert "28 points: better choices gave 38 points, and Beto&#x27;s better luck took back 10 points." in page.text
    assert [round(mistake.lost, 2) for _, mistake, *_ in page.context["mistakes"]] == [5.69, 3.85, 3.52]
    assert "highest expected score" in page.text


def test_the_result_gets_that_sentence_from_either_seat_and_an_unfinished_duel_does_not(ana, beto):
    path = f"/duels/{finished(ana, beto).pk}/verdict/"
    assert {client_of(each).get(path).text[:21] for each in (ana, beto, None)} == {"Ana won by 28 points:"}
    assert client_of(ana).get(f"/duels/{moves(table(ana, beto), ana, *WINNING).pk}/verdict/").status_code == 404


def test_the_review_is_headed_as_one(ana, beto, client):
    page = client.get(f"/duels/{finished(ana, beto).pk}/replay/", headers={"Accept-Language": "es"}).text
    assert "<title>Análisis · Duelo</title>" in page


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ("move=roll&keep=3&keep=3&keep=3", "That is the best move!"),
        ("move=roll&keep=4&keep=1&keep=3", "It loses 6 points, about as much as the move in the duel."),
        ("move=score+yatzy", "Worse"),
        ("move=score+chance", "already filled"),
        ("move=roll&keep=x", "not a move"),
    ],
)
def test_trying_again_grades_the_answer(ana, beto, client, answer, told):
    assert told in client.get(f"/duels/{finished(ana, beto).pk}/retry/guest/19/?{answer}").text


def test_an_unfinished_duel_gives_no_hint(ana, beto):
    duel = moves(table(ana, beto), ana, *WINNING)
    assert client_of(ana).get(f"/duels/{duel.pk}/retry/host/2/?move=roll").status_code == 404


def test_a_closed_cards_struck_boxes_count_as_lost_and_profiles_chart_it(ana, beto, client):
    closed = quick_win(ana, beto)
    finished(ana, beto)
    review_backlog()
    result = closed.results.get(player=beto)
    assert (result.lost, backlog().count()) == (pytest.approx(306.358 + result.luck, abs=0.01), 0)
    assert "Beto gave up, at a cost of" in client.get(f"/duels/{closed.pk}/replay/").text
    assert "Points lost per card" in client.get("/players/Beto/").text


def test_a_damaged_duel_does_not_hold_up_the_reviews(ana, beto, caplog):
    *damaged, sound = (quick_win(ana, beto, rated=False) for _ in range(BATCH // 2 + 1))
    Duel.objects.exclude(pk=sound.pk).update(host_moves="fly")
    for _ in range(3):
        review_backlog()
    assert (sound.results.filter(lost=None).count(), len(caplog.records)) == (0, len(damaged))


def test_a_mended_duel_is_reviewed_within_the_hour(clock, ana, beto):
    duel = quick_win(ana, beto)
    for notation in ("fly", duel.host_moves):
        Duel.objects.filter(pk=duel.pk).update(host_moves=notation)
        review_backlog()
        assert backlog().count() == 2
    clock.run(hours=1)
    review_backlog()
    assert backlog().count() == 0
