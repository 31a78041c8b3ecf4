import pytest

from accounts.models import Measure, User
from accounts.players.data import erase
from accounts.players.sanctions import end_served_suspensions
from config.operations.audit import findings
from duels.models import Status
from duels.ratings.statistics import tally_of
from duels.selectors.duels import load
from lobby.moderation.measures import shut_out
from lobby.services.departures import finish_departures
from tests.support.duels import finished, moves, quick_win, table
from tests.support.players import PASSWORD, client_of, log_in, make_moderator, make_player, strength_of

REASON = "Because &lt;b&gt;100%&lt;/b&gt;"


def inbox(player):
    return client_of(player).get("/inbox/").text


def test_a_warning_and_its_undoing_are_told_and_audited(act, mod, ana):
    act(ana, "warn")
    act(Measure.objects.get(), "undo", reason="My mistake")
    assert f"A warning from a moderator: {REASON}" in inbox(ana)
    assert "withdrew your warning: My mistake" in inbox(ana)
    warning, undoing = Measure.objects.order_by("pk")
    assert (warning.moderator, warning.player, warning.in_force, undoing.undoes) == (mod, ana, False, warning)
    assert "no longer possible" in act(warning, "undo").text


@pytest.mark.parametrize("reason", ["", " \n", "x" * 301, "a\0b"])
def test_nothing_is_done_without_a_proper_reason(act, ana, reason):
    assert "errorlist" in act(ana, "ban", reason=reason).text
    assert not Measure.objects.exists()


def test_a_ban_voids_duels_frees_seats_and_tells_why_on_every_page_and_at_login(act, ana, beto):
    started, unstarted, session = moves(table(ana, beto), ana, "roll"), table(beto, ana), client_of(ana)
    act(ana, "ban")
    assert (load(started.pk).status, load(unstarted.pk).guest) == (Status.VOID, None)
    assert all(words in inbox(beto) for words in ("Your duel with Ana is void", "Ana left without rolling"))
    for page in (session.get("/"), session.post("/tables/"), log_in("ana")):
        assert (page.status_code, "is banned" in page.text, REASON in page.text) == (403, True, True)
    session.post("/accounts/logout/")
    assert session.get("/").status_code == 200
    act(Measure.objects.get(), "undo")
    assert log_in("Ana").status_code == 302


def test_a_suspension_ends_by_itself_but_not_under_a_ban(act, clock, ana, beto):
    for player in (ana, beto):
        act(player, "suspend", days=2)
    act(beto, "ban")
    for hours, may_play in [(47, []), (1, [ana])]:
        clock.run(hours=hours)
        end_served_suspensions()
        assert list(User.objects.filter(is_active=True, is_staff=False)) == may_play


def test_a_renamed_player_logs_in_with_either_name_and_nobody_takes_the_old_one(act, ana, beto):
    assert "That name is taken" in act(ana, "rename", name="beto").text
    act(ana, "rename", name="Jugadora7")
    assert (log_in("ANA").status_code, log_in("Jugadora7").status_code) == (302, 302)
    form = {"username": "Áná", "password1": PASSWORD}
    assert "That name is taken" in client_of(None).post("/accounts/signup/", form).text
    act(Measure.objects.get(), "undo")
    assert User.objects.named("ana").get() == ana


def test_renames_are_undone_from_the_latest(act, ana):
    for name in ("Segunda", "Tercera"):
        act(ana, "rename", name=name)
    assert "renamed again" in act(Measure.objects.earliest("pk"), "undo").text
    assert User.objects.get(pk=ana.pk).username == "Tercera"


def test_a_deleted_players_former_name_is_gone_too(act, ana):
    act(ana, "rename", name="Jugadora7", reason="Ana is rude")
    erase(ana)
    assert "Ana" not in str(list(Measure.objects.values()))


def test_a_closed_table_is_void_and_changes_no_rating(act, ana, beto):
    duel = moves(table(ana, beto), ana, "roll", "score chance")
    act(duel, "close")
    assert (load(duel.pk).status, strength_of(ana), tally_of(ana).duels) == (Status.VOID, 1500, 0)
    assert f"closed a table of yours: {REASON}" in inbox(beto)
    assert "A moderator closed this table" in client_of(beto).get(duel.get_absolute_url()).text
    assert client_of(beto).get(f"/duels/{duel.pk}/replay/").status_code == 200
    assert list(findings(lambda *_: None)) == []


def test_annulling_refunds_that_duel_only_and_can_be_undone(act, ana, beto, cleo):
    duel = finished(ana, beto)
    quick_win(ana, cleo)
    before = strength_of(ana)
    act(duel, "annul")
    assert (strength_of(ana), strength_of(beto)) == (pytest.approx(before - 79, abs=1), 1500)
    assert (tally_of(ana).wins, tally_of(ana).best < 328, tally_of(beto).duels) == (1, True, 0)
    assert list(findings(lambda *_: None)) == []
    act(duel, "annul")
    act(Measure.objects.get(), "undo")
    assert (strength_of(ana), strength_of(beto), tally_of(ana).best) == (before, 1421, 328)
    assert list(findings(lambda *_: None)) == []


def test_a_moderator_cannot_act_on_a_superuser_a_colleague_or_themselves(act, mod, ana):
    boss = make_player(is_superuser=True, is_staff=True)
    colleague = make_moderator()
    for player in (boss, colleague, mod):
        duel, live = finished(ana, player), table(ana, player)
        attempts = [act(player, kind, days=1, name="Other") for kind in ("warn", "suspend", "ban", "rename")]
        for page in [*attempts, act(duel, "annul"), act(live, "close")]:
            assert "Nobody can act on themselves" in page.text
        assert (load(duel.pk).annulled, load(live.pk).is_live) == (False, True)
    assert not Measure.objects.exists()
    act(colleague, "warn", by=boss)
    assert "Nobody can act on themselves" in act(Measure.objects.get(), "undo", by=colleague).text


def test_a_ban_that_was_cut_short_is_finished_by_a_job(mod, ana, beto):
    duel = moves(table(beto, ana), ana, "roll")
    shut_out(mod, "No", ana)  # in a test's transaction, what waits for the commit never runs
    finish_departures()
    assert load(duel.pk).status == Status.VOID


def test_the_reason_for_a_ban_comes_in_the_players_language(mod):
    player = make_player(language="es")
    client = client_of(player)
    shut_out(mod, "No", player)
    assert "Te expulsaron" in client.get("/").text
