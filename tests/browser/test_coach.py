import re
from datetime import timedelta

from django.db.models import F
from playwright.sync_api import expect

from duels.coach.analysis.habits import Habit
from duels.coach.models import Puzzle, Study
from duels.coach.services import training
from duels.models import Duel
from duels.reviews import solution
from duels.rules.moves import Roll, parse_move
from duels.rules.scoring import BOXES
from duels.selectors.duels import load
from duels.solver.review import judge
from tests.support import coach
from tests.support.duels import EXAMPLE
from tests.support.players import make_player, strength_of


def shown(me):
    return Puzzle.objects.get(pk=me.find("[data-puzzle]").get_attribute("data-puzzle"))


def best_for(puzzle):
    return judge(solution.values(), puzzle.card, parse_move(puzzle.move)).best


def by_touch(me, move):
    faces, wanted = me.faces(), list(move.keep) if isinstance(move, Roll) else []
    if isinstance(move, Roll):
        kept = me.kept()
        for place, face in enumerate(faces):
            if (face in wanted) != (place in kept):
                me.die(place).tap()
            if face in wanted:
                wanted.remove(face)
        me.find("[data-action=roll]").tap()
        return
    if move.joker:
        me.find("[data-action=joker]").tap()
        for _ in range((move.joker.new - move.joker.old) % 6):
            me.die(faces.index(move.joker.old)).tap()
    me.cell(move.box).tap(), me.cell(move.box).tap()


def let_pass(player, **time):
    Puzzle.objects.filter(player=player).update(due_at=F("due_at") - timedelta(**time))


def test_a_newcomer_loses_to_a_bot_reads_why_drills_that_position_and_meets_it_again_days_later(visit):
    player = make_player()
    me = visit(player, phone=True, reduced_motion="reduce")
    me.find("[data-bot=ada]").tap()
    duel_id = me.duel_id()
    for box in BOXES:
        me.roll()
        me.score(box)
    expect(me.find("[data-result]")).to_have_attribute("data-result", "loss")
    assert strength_of(player) == 1500

    me.link("Ver el análisis").tap()
    moment = me.find("[data-mistake]").first
    lesson = moment.locator("[data-reason]").inner_text()
    moment.get_by_role("button", name="Reintentar").tap()
    expect(me.find("#retry")).to_contain_text("Esta posición está en tu entrenamiento.")
    me.button("Cerrar", "#retry").tap()
    me.link("¿Estoy mejorando?").tap()
    me.find("#train-now").tap()
    expect(me.find("[data-action=roll]")).to_be_in_viewport(ratio=1)
    puzzle = shown(me)
    assert (puzzle.result.duel_id, me.faces()) == (duel_id, list(puzzle.card.dice))
    by_touch(me, best_for(puzzle))
    expect(me.find("#verdict")).to_have_attribute("data-grade", "best")
    expect(me.find("#verdict [data-reason]")).to_have_text(lesson)
    expect(me.find("#comes-back")).to_have_text("Volverá dentro de 2 días.")
    me.page.reload()
    expect(me.find("#verdict [data-reason]")).to_have_text(lesson)

    me.link("Siguiente posición").tap()
    expect(me.find(f'[data-puzzle]:not([data-puzzle="{puzzle.pk}"])')).to_be_visible()
    let_pass(player, days=1)
    assert shown(me.go("/training/")) != puzzle
    let_pass(player, days=1)
    assert shown(me.go("/training/")) == puzzle
    by_touch(me, parse_move(puzzle.move))
    expect(me.find("#verdict")).to_have_attribute("data-grade", "mistake")
    expect(me.find("#comes-back")).to_have_text("Volverá dentro de 10 minutos.")
    expect(me.find("#next-position")).to_be_in_viewport()


def test_on_a_short_phone_the_whole_verdict_shows_above_the_buttons_and_the_best_box_is_marked(visit):
    player = make_player()
    puzzle = training.next_for(player, Habit.EARLY_JOKERS)
    me = visit(player, None, phone=True, reduced_motion="reduce")
    me.page.set_viewport_size({"width": 375, "height": 553})
    me.go("/training/")
    by_touch(me, parse_move(puzzle.move))
    expect(me.find(".cell.best")).to_have_attribute("data-box", best_for(puzzle).box)
    expect(me.find("#verdict")).to_be_in_viewport(ratio=1)
    verdict, buttons = (me.find(each).bounding_box() for each in ("#verdict", ".onward"))
    assert verdict["y"] + verdict["height"] <= buttons["y"]


def test_choosing_a_period_changes_the_chart_and_leaves_the_position_as_it_is(visit):
    player = make_player()
    for number in range(3):
        coach.against_a_bot(player, coach.perfect(coach.seed(number), 3), coach.seed(number))
    me = visit(player, "/training/")
    Study.objects.filter(player=player).update(ended_at=F("ended_at") - timedelta(days=40))
    me.wait_for_dice()
    before = me.faces(), me.kept()
    me.link("Mes").click()
    expect(me.find("#trend")).to_contain_text("muy pocas tarjetas")
    me.link("Año").click()
    expect(me.find("#trend polyline")).to_have_count(1)
    expect(me.find("#period-year")).to_be_focused()
    expect(me.page).to_have_url(re.compile("period=year$"))
    me.page.keyboard.press("1")  # The dice are out of sight.
    assert (me.faces(), me.kept()) == before


def test_positions_by_keys_alone(visit):
    player = make_player()
    first = training.next_for(player, Habit.STRAIGHTS)
    me = visit(player, "/training/")
    expect(me.die(0)).to_be_visible()
    me.page.keyboard.press("r")
    expect(me.find("#announcer")).to_contain_text("La mejor jugada")
    expect(me.find("#next-position")).to_be_focused()
    me.page.keyboard.press("Enter")
    expect(me.find(f'[data-puzzle]:not([data-puzzle="{first.pk}"]) [data-die="0"]')).to_be_visible()
    me.page.keyboard.press("ArrowDown"), me.page.keyboard.press("Enter")
    if me.find("[data-armed]").count():
        me.page.keyboard.press("Enter")
    expect(me.find("#verdict[data-grade]")).to_be_visible()
    assert shown(me).answer.startswith("score")


def test_an_answer_given_offline_is_graded_once_the_site_is_back_and_goes_to_no_other_position(site, visit):
    player = make_player()
    first = training.next_for(player, Habit.STRAIGHTS)
    me = visit(player, "/training/")
    expect(me.die(0)).to_be_visible()
    site.stop()
    me.find("[data-action=roll]").dblclick()
    expect(me.find("#hint")).to_contain_text("conexión")
    site.start()
    expect(me.find("#verdict[data-grade]")).to_be_visible()
    second = shown(me.go("/training/"))
    me.wait_for_dice()
    assert (second != first, second.tries, Puzzle.objects.get(pk=first.pk).tries) == (True, 0, 1)


def test_practice_grades_each_move_gives_a_hint_and_takes_a_move_back(visit):
    player = make_player()
    me = visit(player, phone=True, reduced_motion="reduce")
    me.page.get_by_label("Práctica, con pistas").check()
    me.find("[data-bot=lola]").tap()
    duel_id = me.duel_id()
    Duel.objects.filter(pk=duel_id).update(
        seed=EXAMPLE["seed"], guest_moves=",".join(coach.perfect()), version=F("version") + 1
    )
    me.page.reload()
    me.roll()
    first_dice = me.faces()
    me.score("yatzy")
    expect(me.find("#grade")).to_contain_text("Cuesta")
    me.button("¿Por qué?").tap()
    expect(me.find("dialog[open] [data-why]")).to_contain_text("la mejor jugada gana")
    me.button("Cerrar", "dialog[open]").tap()

    me.button("Deshacer").tap()
    expect(me.cell("yatzy")).to_have_attribute("data-state", "open")
    assert me.faces() == first_dice
    me.button("Pista").tap()
    by_touch(me, parse_move(me.find("[data-hint]").get_attribute("data-hint")))
    expect(me.find("#grade")).to_have_attribute("data-grade", "best")

    me.wait_for_dice(), me.score("chance")
    me.button("Deshacer").dblclick(delay=150)
    expect(me.cell("chance")).to_have_attribute("data-state", "offer")
    me.button("Pista").tap()
    expect(me.find("[data-hint]")).to_be_visible()
    assert load(duel_id).seats[0].move_count == 2
    me.score("chance")
    for box in BOXES[:-1]:
        me.roll()
        me.score(box)
    expect(me.find("#result")).to_contain_text("no cuenta")
    expect(me.find("#take-back:visible, #ask-hint:visible")).to_have_count(0)
    me.find("#play-again").tap()
    expect(me.find("#ask-hint")).to_be_visible()


def test_new_game_says_what_a_limit_means(visit):
    others = [visit(make_player(strength=strength), "/inbox/") for strength in (9000, 9100)]
    me = visit(make_player(strength=9050))
    expect(me.go("/watch/").find("#online")).to_contain_text("9100")
    me.go("/")
    me.button("Nuevo juego").click()
    expect(me.find("#limit-note")).to_contain_text("Tu fuerza es 9050. Esta mesa admite a")
    counts = []
    for limit in (8999, 9000, 9100):
        with me.page.expect_response(f"**/limit/?max_strength={limit}") as answer:
            me.page.fill("[name=max_strength]", str(limit))
        admitted, online = map(int, re.findall(r"\d+", answer.value.text())[1:])
        counts.append(online - admitted)
    assert counts == [len(others), 1, 0]
    me.page.fill("[name=max_strength]", "-4")
    expect(me.find("#limit-note")).to_have_text("Tu fuerza es 9050.")
