import re
from html import unescape
from importlib import import_module

from django.db.migrations.loader import MigrationLoader

from accounts.models import Measure
from lobby.moderation.measures import shut_out
from lobby.moderation.models import Report
from lobby.moderation.views.reports import file_report
from tests.support import daily
from tests.support.duels import WINNING, finished, table
from tests.support.players import client_of, make_moderator, make_player

REPORT = {"reason": "cheating", "details": "<script>x</script>"}


def test_a_report_of_a_duel_names_my_opponent_links_the_evidence_and_is_answered(act, mod, ana, beto):
    duel = finished(beto, ana)
    for _ in range(2):
        client_of(ana).post(f"/duels/{duel.pk}/report/", REPORT)
    report = Report.objects.get()
    page = client_of(mod).get(f"/admin/moderation/report/{report.pk}/").text
    assert (report.player, f"/duels/{duel.pk}/replay/" in page, "<script>x" in page) == (beto, True, False)
    act(report, "annul", duel)
    act(report, "ban", beto)
    queue = client_of(mod).get("/admin/moderation/report/")
    assert Measure.objects.count() == 2
    assert (queue.context["cl"].result_count, ana.notices.filter(kind="report_handled").count()) == (0, 1)
    assert client_of(mod).get("/admin/moderation/report/?done=1").context["cl"].result_count == 1


def test_a_dismissed_report_is_answered_too_but_not_by_the_accused(act, mod, ana, beto):
    for name in ("Beto", "Moda"):
        client_of(ana).post(f"/players/{name}/report/", REPORT)
    act(Report.objects.get(player=beto), "dismiss")
    client_of(beto).post(f"/duels/{table(ana, mod).pk}/report/", REPORT)
    for own_case in Report.objects.filter(handled_with=None):
        assert [act(own_case, "dismiss").status_code, act(own_case, "warn", ana).status_code] == [404, 404]
    assert client_of(mod).get("/admin/moderation/report/").context["cl"].result_count == 0
    assert (Measure.objects.count(), ana.notices.filter(kind="report_handled").count(), beto.notices.count()) == (
        1,
        1,
        0,
    )


def test_times_reported_links_to_just_those_reports_settled_or_not(act, mod, ana, beto, cleo):
    against_beto = [file_report(reporter, beto, "", "cheating") for reporter in (ana, cleo)]
    file_report(beto, ana, "", "name")
    file_report(ana, make_player("Beto2"), "", "name")
    act(against_beto[0], "dismiss")
    client = client_of(mod)
    link = re.search(r'href="([^"]+)">Times reported: 2<', client.get(f"/admin/accounts/user/{beto.pk}/").text)[1]
    assert set(client.get(unescape(link)).context["cl"].result_list) == set(against_beto)


def test_a_report_about_a_colleague_says_why_it_can_only_be_dismissed(mod, ana, beto):
    for accused, is_told in [(make_moderator("Colega"), True), (beto, False)]:
        page = client_of(mod).get(f"/admin/moderation/report/{file_report(ana, accused, '', 'name').pk}/").text
        assert ("only a superuser" in page, 'href="ban-' in page) == (is_told, not is_told)


def test_a_spectators_report_offers_measures_on_both_players(mod, ana, beto, cleo):
    client_of(cleo).post(f"/duels/{finished(ana, beto).pk}/report/", REPORT)
    page = client_of(mod).get(f"/admin/moderation/report/{Report.objects.get().pk}/").text
    assert all(f'href="ban-{player.pk}/"' in page for player in (ana, beto))


def test_reports_are_limited_and_checked(clock, ana, beto):
    client = client_of(ana)
    assert "cannot report yourself" in client.post("/players/Ana/report/", REPORT).text
    assert "at most 1000" in client.post("/players/Beto/report/", REPORT | {"details": "x" * 1001}).text
    pages = [client.post("/players/Beto/report/", REPORT | {"details": number}) for number in range(21)]
    assert (Report.objects.count(), "many reports today" in pages[-1].text) == (20, True)


def test_a_report_of_a_daily_card_accuses_only_its_player_and_a_ban_settles_it(act, mod, ana, beto):
    client_of(beto).post(f"/duels/{daily.card(ana, *WINNING).pk}/report/", REPORT)
    assert "Bot Ada" not in client_of(mod).get("/admin/moderation/report/").text
    act(ana, "ban")
    assert (Report.objects.get().player, Report.objects.get().handled_with.kind) == (ana, "ban")


def test_a_bot_cannot_be_reported(ana):
    duel = daily.card(ana, *WINNING)
    for path in (duel.get_absolute_url(), duel.guest.get_absolute_url()):
        assert client_of(ana).post(f"{path}report/", REPORT).status_code == 200
    assert not Report.objects.exists()


def test_stored_reports_of_daily_cards_are_given_their_player_and_settled_by_a_later_ban(mod, ana, beto, cleo):
    for duel in (daily.card(ana, *WINNING), daily.card(beto, *WINNING), finished(ana, beto)):
        Report.objects.create(reporter=cleo, duel_id=duel.pk, reason="cheating")
    ban = shut_out(mod, "No", ana)
    then = MigrationLoader(None).project_state(("duels", "0009_reports_accuse_no_bot")).apps
    import_module("duels.migrations.0009_reports_accuse_no_bot")._name_the_player(then, None)
    stored = [(each.player, each.handled_with) for each in Report.objects.order_by("pk")]
    assert stored == [(ana, ban), (beto, None), (None, None)]
