from lobby.tournaments.rules.standings import Mark, Score, best_play, rank

BYE, MISSED = Score(Mark.BYE), Score()


def test_points_then_capped_margins_decide_and_equals_share_a_place():
    standings = rank(
        {
            1: [Score.of_cards(200, 200), Score(Mark.FORFEITED)],
            2: [Score.of_cards(400, 100), Score.of_cards(200, 260)],
            3: [Score.of_cards(300, 250), Score.of_cards(200, 210)],
            4: [BYE, Score(Mark.NOTHING, rolled=True)],
            5: [Score(Mark.FORFEIT_WON), Score.of_cards(0, 350)],
            6: [Score.of_cards(201, 200), Score.of_cards(150, 150)],
        },
        bans={},
        gave_up=(),
    )
    assert [(each.player_id, each.place, each.points, each.margin) for each in standings] == [
        *[(6, 1, 1.5, 1), (2, 2, 1, 40), (3, 2, 1, 40)],
        *[(4, 4, 1, 0), (5, 5, 1, -100), (1, 6, 0.5, 0)],
    ]


def card(lost):
    return Score.of_cards(200, 210, lost)


def best_of(scores):
    return [each.player_id for each in best_play(rank(scores, {}, ()))]


def test_best_play_needs_cards_in_more_than_half_the_rounds():
    half, most = [card(0), card(0), BYE, MISSED], [card(10), card(20), card(30), BYE]
    assert best_of({1: half, 2: most, 3: [card(21)] * 4}) == [2]
    assert best_of({1: half}) == []


def test_best_play_is_shared_and_waits_for_reviews():
    assert best_of({1: [card(5.001)], 2: [card(4.999)], 3: [card(6)]}) == [1, 2]
    assert best_of({1: [card(5)], 2: [card(None)]}) == []
