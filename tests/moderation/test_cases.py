"""The admin tells a moderator what is so, and nothing about their own case."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.core import serializers

from accounts.models import Measure, User
from duels.management import demo
from duels.selectors.duels import load
from lobby.moderation import measures
from lobby.moderation.models import Report, Suspicion
from lobby.moderation.views.reports import file_report
from tests.support.duels import finished, moves, quick_win, table
from tests.support.players import PASSWORD, client_of, make_moderator, make_player

pytestmark = pytest.mark.scaled


def page_of(row, viewer):
    return client_of(viewer).get(f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/").text


def link(page, words):
    return unescape(re.search(rf'href="([^"]+)">{words}', page)[1])


def listed(viewer, path):
    return set(client_of(viewer).get(path).context["cl"].result_list)


def flag(player):
    return Suspicion.objects.create(kind="perfect", player=player, figure=1, duels=20)


def test_all_duels_of_ana_are_not_anabels(mod, ana, beto):
    hers, _ = table(ana), table(make_player("Anabel"))
    assert listed(mod, link(page_of(ana, mod), "All duels")) == {hers}


def test_a_spectators_report_is_attached_to_both_players(mod, ana, beto, cleo):
    report = file_report(cleo, None, quick_win(ana, beto).pk, "fixing")
    for player in (ana, beto):
        assert listed(mod, link(page_of(player, mod), "Times reported: 1")) == {report}
        assert listed(mod, f"/admin/moderation/report/?q={player}") == {report}
    assert "Ana, Beto" in client_of(mod).get("/admin/moderation/report/").text


def test_a_moderator_reads_nothing_of_reports_about_themselves(act, mod, ana, beto):
    duel, colleague = quick_win(mod, ana), make_moderator()
    for report in (file_report(ana, mod, duel.pk, "other"), file_report(beto, None, duel.pk, "other")):
        act(report, "dismiss", by=colleague, reason="Ana is wrong")
    pair = Suspicion.objects.create(kind="feeding", player=ana, partner=mod, figure=5, duels=6)
    act(pair, "dismiss", by=colleague, reason="Ana is wrong")
    assert "Times reported: 0" in page_of(ana, mod)
    assert listed(colleague, "/admin/accounts/measure/") == set(Measure.objects.all()) != set()
    pages = page_of(mod, mod) + page_of(duel, mod) + client_of(mod).get("/admin/accounts/measure/").text
    assert ("Times reported" in pages, "Ana is wrong" in pages) == (False, False)
    assert not any("Ana is wrong" in page_of(measure, mod) for measure in Measure.objects.all())


def test_only_a_superuser_dismisses_a_case_about_a_superuser(act, mod, ana):
    boss, other_boss = (make_player(is_superuser=True, is_staff=True) for _ in range(2))
    for case in (file_report(ana, boss, "", "name"), flag(boss)):
        assert "dismiss-" not in page_of(case, mod)
        assert "Only a superuser can dismiss" in act(case, "dismiss").text
        assert "Done" in act(case, "dismiss", by=other_boss).text


def test_a_measure_on_the_other_player_does_not_settle_a_case_about_a_superuser(act, ana, beto):
    report = file_report(beto, None, quick_win(make_player(is_superuser=True), ana).pk, "fixing")
    act(report, "warn", ana)
    assert (Measure.objects.count(), Report.objects.get().handled_with) == (1, None)


def test_a_report_of_a_waiting_table_is_about_its_host(ana, beto):
    client_of(beto).post(f"/duels/{table(ana).pk}/report/", {"reason": "name"})
    assert Report.objects.get().player == ana


def test_close_annul_and_undo_show_only_where_they_can_work(mod, ana):
    boss, colleague = make_player(is_superuser=True, is_staff=True), make_moderator()
    annulment, warning = measures.annul(boss, "No", quick_win(colleague, ana)), measures.warn(boss, "No", colleague)
    first_rename, _ = measures.rename(mod, "No", ana, "Otra"), measures.rename(mod, "No", ana, "Tercera")
    for row in (table(mod, ana), quick_win(colleague, ana), annulment, warning, first_rename):
        page = page_of(row, mod)
        assert not re.search('href="(close|annul|undo)-', page)
        assert re.search("Nobody can act on themselves|renamed again", page)


@pytest.mark.parametrize("kind", ["suspend", "ban"])
def test_a_moderator_cannot_shut_out_their_own_opponent(act, mod, ana, kind):
    moves(table(mod, ana), ana, "roll")
    assert f"{kind}-" not in page_of(ana, mod)
    assert "You are in a duel with Ana" in act(ana, kind, days=1).text
    assert User.objects.get(pk=ana.pk).is_active


@pytest.mark.parametrize("kind", ["warn", "suspend", "rename"])
def test_the_same_measure_twice_is_one(act, ana, kind):
    for _ in range(2):
        assert "Done" in act(ana, kind, days=3, name="Otra").text
    assert Measure.objects.count() == 1


def test_undoing_one_of_two_sanctions_does_not_say_that_the_player_is_let_in(mod, ana):
    first, _ = (measures.shut_out(mod, "No", ana, timedelta(days=days)) for days in (1, 2))
    measures.undo(mod, "Twice", first)
    assert not ana.notices.filter(kind="sanction_lifted").exists()


def test_settling_leads_back_to_the_queue_as_it_was_filtered(mod, ana, beto):
    file_report(ana, beto, "", "name")
    client, queue = client_of(mod), "/admin/moderation/report/?reason__exact=name"
    case = link(client.get(queue).text, "#")
    form = case.partition("?")[0] + link(client.get(case).text, "Dismiss")
    assert client.post(form, {"reason": "No"}, follow=True).wsgi_request.get_full_path() == queue
    assert link(client.get(case).text, "Back to the list") == queue


def test_an_undo_settles_no_report(act, mod, ana, beto):
    suspension, report = measures.shut_out(mod, "No", beto, timedelta(days=1)), file_report(ana, beto, "", "name")
    act(report, "undo", suspension)
    assert (User.objects.get(pk=beto.pk).is_active, Report.objects.get().handled_with) == (True, None)


def test_a_ban_settles_all_of_the_players_cases(act, ana, beto, cleo):
    reports, _ = [file_report(reporter, beto, "", "name") for reporter in (ana, cleo)], flag(beto)
    unrelated = file_report(beto, ana, "", "name")
    act(reports[0], "ban", beto)
    assert list(Report.objects.filter(handled_with=None)) == [unrelated]
    assert (cleo.notices.get().kind, Suspicion.objects.get().handled_with.kind) == ("report_handled", "ban")


def test_a_flag_shows_the_measure_that_settled_it(act, mod, ana):
    noted = flag(ana)
    act(noted, "suspend", ana, days=1)
    fields = page_of(noted, mod).partition('class="options"')[0]
    assert ("Dismissed" in fields, "· Suspend" in fields) == (False, True)


def test_a_renames_entry_has_both_names(mod, ana):
    first, _ = measures.rename(mod, "No", ana, "Segunda"), measures.rename(mod, "No", ana, "Tercera")
    assert all(name in page_of(first, mod) for name in ("Ana", "Segunda"))


def test_a_line_break_counts_as_one_character(act, ana, beto):
    client_of(ana).post("/players/Beto/report/", {"reason": "other", "details": "\r\n".join(["x" * 99] * 10) + "x"})
    act(beto, "warn", reason="\r\n".join(["x" * 99] * 3) + "x")
    assert (len(Report.objects.get().details), len(Measure.objects.get().reason)) == (1000, 300)


def test_deleting_an_account_ends_no_case_but_takes_the_name_and_their_own_words(act, mod, ana, cleo):
    cheat = make_player("Zacarías")
    duel = finished(cheat, ana)
    report, _ = file_report(ana, cheat, duel.pk, "cheating", "ZACARIAS, again"), flag(cheat)
    (
        file_report(cleo, None, duel.pk, "fixing", "Look at Zacarías"),
        file_report(cheat, ana, "", "name", "I live at no. 7"),
    )
    client_of(cheat).post("/account/delete/", {"password": PASSWORD})
    assert (Report.objects.filter(handled_with=None).count(), Suspicion.objects.count()) == (3, 1)
    assert not re.search("zacar|live at", serializers.serialize("json", Report.objects.all()), re.IGNORECASE)
    assert not ana.notices.filter(kind="report_handled").exists()
    act(report, "annul", duel)
    assert load(duel.pk).annulled


@pytest.mark.slow
def test_the_demo_fills_both_queues(db):
    demo.fill_site(3, 6, lambda *_: None)
    assert (Report.objects.filter(handled_with=None).count(), Suspicion.objects.filter(kind="feeding").count()) == (
        2,
        1,
    )
