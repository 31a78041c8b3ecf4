"""Sites that released versions made still open. tests/data/releases/README.md says what they hold."""

import json
import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.utils.dateparse import parse_duration

from tests.support.released import answers_of
from tests.support.services import wait_for
from tests.support.sockets import post
from tests.support.upgraded import RELEASES, WAYS, Upgraded, tables_in

RENAMED_TABLES = {"accounts_mail": "accounts_delivery"}
# An offer of a rematch is now a challenge, and its notice points to that. A test below accepts one.
CONVERTED_TABLES = {"lobby_rematch"}
# Columns that a later version has dropped or rewritten on purpose, each with the reason.
NOT_KEPT = {
    "accounts_notice.mail_due": "Mail that was due has moved to the outbox.",
    "accounts_report.player_id": "A report of a duel against a bot now names the player.",
    "accounts_user.last_terms": "Terms are no longer remembered.",
    "duels_duel.guest_limit": "It was a copy of the player's remembered terms.",
    "duels_duel.host_limit": "It was a copy of the player's remembered terms, or of the table's own limit.",
    "django_content_type.app_label": "A model that has moved to another app takes its content type along.",
    "django_content_type.model": "Django follows a renamed model.",
    "tournaments_entrant.place": "Places are counted again, by the corrected rules.",
}


@pytest.fixture(
    scope="module",
    params=[(release, way) for release in RELEASES for way in WAYS],
    ids=lambda each: f"{each[0].name} {each[1]}",
)
def old(request, tmp_path_factory):
    site = Upgraded(*request.param, tmp_path_factory.mktemp("released"))
    with site.database():
        # These come before the server starts, since its jobs prune what is old.
        site.tables, site.first_audit = site.stored_tables(), site.run("audit")
        with site.served():
            site.answers = answers_of(site.server, site.facts)
            yield site


def is_kept(column, then, now):
    if column == "wait_left":  # The first release wrote durations in another notation.
        return parse_duration(then[column]) == parse_duration(now[column])
    return column in now and then[column] == now[column]


def test_every_stored_value_is_kept(old):
    changed = set()
    for table, rows in tables_in(old.release / "site.backup").items():
        if table in CONVERTED_TABLES:
            continue
        rows_now = old.tables[RENAMED_TABLES.get(table, table)]
        assert rows.keys() <= rows_now.keys(), f"{table} has lost rows"
        for key, row in rows.items():
            columns = row.keys() - ({"duel_id", "details"} if row.get("kind") == "rematch_offered" else set())
            changed |= {f"{table}.{column}" for column in columns if not is_kept(column, row, rows_now[key])}
    assert changed - NOT_KEPT.keys() == set()


def test_a_permission_on_a_model_that_has_moved_is_still_the_same_row(old):
    def apps_by_permission(tables):
        types = tables["django_content_type"]
        return {
            key: types[row["content_type_id"]]["app_label"]
            for key, row in tables["auth_permission"].items()
            if row["codename"] == "view_report"
        }

    (key,) = apps_by_permission(tables_in(old.release / "site.backup"))
    assert apps_by_permission(old.tables) == {key: "moderation"}


def test_only_a_report_of_a_duel_against_a_bot_is_given_a_player(old):
    duels = old.tables["duels_duel"]
    for key, report in tables_in(old.release / "site.backup")["accounts_report"].items():
        is_daily = report["duel_id"] == old.duels.get("daily_copied")
        accused = duels[report["duel_id"]]["host_id"] if is_daily else report["player_id"]
        assert old.tables["accounts_report"][key]["player_id"] == accused


def test_the_old_sessions_lose_the_names_that_were_typed_into_them(old):
    script = "print(json.dumps([each.get_decoded() for each in Session.objects.all()]))"
    wait_for(lambda: '"username"' not in old.run("shell", "--verbosity", 0, "--command", f"import json; {script}"))
    assert old.get("/inbox/", "Beto").status_code == 200


def test_the_audit_passes_before_and_after_the_site_has_run(old):
    assert "All is sound" in old.first_audit
    assert "All is sound" in old.run("audit")


def test_earlier_cards_are_worked_into_habits_and_set_no_further_strength(old):
    wait_for(lambda: json.loads(old.run("status", "--json"))["backlog"]["studies"] == 0, 90)
    counts = [
        "Study.objects.count()",
        "Puzzle.objects.count()",
        "RatingChange.objects.filter(is_start=True).count()",
        "Rating.objects.filter(duels__gt=0, rated_since=None).count()",
    ]
    studies, puzzles, starts, undated = json.loads(
        old.run("shell", "--verbosity", 0, "--command", f"print([{','.join(counts)}])")
    )
    ledger = tables_in(old.release / "site.backup")["accounts_ratingchange"].values()
    assert (studies > 0, puzzles > 0, undated) == (True, True, 0)
    assert starts == sum(change.get("is_start", False) for change in ledger)


def test_the_half_played_duel_is_finished_in_the_old_sessions(old):
    assert old.answers["values"]["totals"] == {"Ñandú": 328, "Beto": 300}


def test_the_api_answers_with_every_key_that_it_had(old):
    assert set(old.facts["keys"]) - set(old.answers["keys"]) == set()


def test_records_and_figures_keep_their_values(old):
    def cut_to(then, now):
        if isinstance(then, dict):
            return {key: cut_to(value, now[key]) for key, value in then.items()}
        return [cut_to(*pair) for pair in zip(then, now, strict=True)] if isinstance(then, list) else now

    assert cut_to(old.facts["values"], old.answers["values"]) == old.facts["values"]


@pytest.mark.parametrize(("name", "is_let_in"), [("nandu", True), ("Grosero", True), ("Tramposo", False)])
def test_the_old_password_works_under_a_former_name_too_but_not_after_a_ban(old, name, is_let_in):
    with old.browser() as browser:
        old.log_in(browser, name)
        assert (browser.get("/inbox/").status_code == 200) is is_let_in


def test_the_second_factor_is_asked_for_and_opens_the_waiting_reports(old):
    with old.browser() as browser:
        prompt = old.log_in(browser, "Moda").headers["Location"]
        assert browser.get("/admin/moderation/report/").status_code == 302
        code = format_hotp_value(hotp_value(old.facts["totp_secret"], int(time.time()) // 30))
        browser.post(prompt, data={"code": code})
        reports = browser.get("/admin/moderation/report/").text
    assert all(reason in reports for reason in ("Pestering", "Losing on purpose"))


def test_the_waiting_table_takes_a_guest_and_its_hosts_block_covers_what_it_did(old):
    """Since the second release, a block does not cover a table at which the blocker had already rolled."""
    is_covered = old.release.name == "7573338"
    for name in ("Gil", "Beto"):
        old.press(name, "waiting", "join")
    assert [old.is_playing(name, "waiting") for name in ("Gil", "Beto")] == [not is_covered, is_covered]


def test_the_invitation_can_be_accepted(old):
    old.press("Ñandú", "invited_to", "invitation/accept")
    assert old.is_playing("Ñandú", "invited_to")


def test_the_offer_of_a_rematch_is_a_challenge_that_can_be_accepted(old):
    pages = [f"/duels/{old.duels['rematch_offered']}/rematch/", "/"]
    (challenge,) = old.tables["lobby_challenge"]
    (notice,) = (each for each in old.tables["accounts_notice"].values() if each["kind"] == "rematch_offered")
    assert notice["duel_id"] == challenge
    for page in pages:
        assert f"/challenges/{challenge}/accept/" in old.get(page, "Cleo").text
    post(old.server, f"/challenges/{challenge}/accept/", session=old.sessions["Cleo"])
    old.duels["rematch"] = challenge
    assert [old.is_playing(name, "rematch") for name in ("Cleo", "Dora")] == [True, True]


def test_the_guest_who_had_not_rolled_still_has_the_seat_and_the_host_keeps_the_limit(old):
    assert old.is_playing("Gil", "guest_has_not_rolled")
    old.press("Gil", "guest_has_not_rolled", "leave")
    assert "Strength up to 1800" in old.page_of("guest_has_not_rolled")


def test_a_banned_hosts_table_goes_void(old):
    wait_for(lambda: 'data-result="void"' in old.page_of("host_is_banned"))


def test_mail_that_was_due_is_in_the_outbox_and_a_rename_has_its_new_name(old):
    assert old.tables["accounts_delivery"]
    names = "print(*Measure.objects.filter(kind='rename').values_list('new_name', flat=True))"
    assert old.run("shell", "--verbosity", 0, "--command", names).strip() == "Amable"
