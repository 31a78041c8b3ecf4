"""Groups in the audit, backups, the demo, the data download and an account's deletion."""

from datetime import date

import pytest

from accounts.models import Measure, Notice
from accounts.players.data import erase
from config.setup.logs import redact
from duels.models.terms import Terms
from lobby.groups.management import audit, status
from lobby.groups.models import Group, GroupResult, Membership, MonthScore, Rivalry
from lobby.groups.services import managing, membership, tournaments
from lobby.moderation import measures
from lobby.moderation.models import Report
from lobby.moderation.views.reports import file_report
from lobby.tournaments.models import Invitee
from tests.support.databases import sql
from tests.support.downloads import export
from tests.support.groups import founded, played
from tests.support.server import manage, migrated_site, own_site


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        (lambda: GroupResult.objects.all().delete(), "is not counted as its result"),
        (lambda: GroupResult.objects.update(annulled=True), "is not counted as its result"),
        (lambda: GroupResult.objects.update(month=date(2027, 2, 1)), "is counted in the wrong month"),
        (lambda: MonthScore.objects.update(margin=1), "its table of 2027-03 differs"),
        (lambda: MonthScore.objects.all().delete(), "its table of 2027-03 differs"),
        (lambda: Rivalry.objects.update(draws=1), "its grid differs"),
        (lambda: Membership.objects.update(is_admin=False), "it has no admin"),
        (lambda: Membership.objects.all().delete(), "it has no members"),
        (lambda: Invitee.objects.all().delete(), "are not its members"),
    ],
)
def test_the_audit_finds_damage(clock, ana, beto, damage, finding):
    tournaments.organise(founded(ana, beto).pk, ana, "Copa", 1, Terms())
    played(ana, beto)
    assert list(audit.findings(print)) == []
    damage()
    assert finding in "\n".join(audit.findings(print))


@pytest.mark.slow
def test_the_demos_group_comes_back_from_a_backup_and_passes_the_audit(tmp_path):
    source, target, file = migrated_site(tmp_path / "source"), own_site(tmp_path / "target"), tmp_path / "backup"
    for env, *command in [
        (source, "demo", "--duels", 4, "--players", 3),
        (source, "backup", file),
        (target, "restore", file),
        (target, "audit"),
    ]:
        done = manage(*command, **env)
        assert done.returncode == 0, done.stdout + done.stderr
    for model in (Group, Membership, GroupResult, MonthScore, Rivalry):
        query = f"SELECT * FROM {model._meta.db_table} ORDER BY 1"
        assert sql(target, query) == sql(source, query) != []


def test_the_status_counts_groups_members_and_champions_to_announce(group, clock, cleo):
    membership.leave(group.pk, cleo)
    clock.run(days=30)
    assert status.counts() == {"groups": {"open": 1, "members": 2}, "backlog": {"champions": 1}}


def test_the_download_has_the_players_groups_and_scores_but_not_the_link(group, ana, beto):
    duel = played(ana, beto)
    data, record = export(ana), {"group": group.pk, "wins": 1, "draws": 0, "losses": 0}
    assert [(each["name"], each["is_admin"]) for each in data["groups"]] == [("Los García", True)]
    assert [each["duel_id"] for each in data["group_duels"]] == [duel.pk]
    assert data["group_months"] == [record | {"month": date(2027, 3, 1), "margin": 18}]
    assert data["group_rivalries"] == [record | {"against": "Beto"}]
    assert group.code not in str(data)


def test_deleting_an_account_takes_its_name_out_of_all_that_a_group_left_behind(group, ana, beto, cleo, mod):
    managing.change_settings(group.pk, ana, "Fans de Cleo", group.time_zone)
    file_report(beto, None, "", "name", "Cleo asked for it", group_id=group.pk)
    measures.rename_group(mod, "Cleo minds", group, "Amigos de Cleo")
    membership.leave(group.pk, cleo)
    erase(cleo)
    assert Group.objects.get().name == "Amigos de […]"
    assert "Cleo" not in str([list(model.objects.values()) for model in (Report, Measure)])
    assert Notice.objects.get(player=ana).details["name"] == "Amigos de […]"


def test_the_log_hides_a_groups_link(group):
    assert redact(f"Not Found: {group.invitation_path}") == "Not Found: /groups/join/[hidden]/"
