"""Reports of a group, and what a moderator can do to one."""

import pytest
from django.contrib.auth.models import Permission

from accounts.models import Measure
from accounts.players.data import erase
from lobby.groups.selectors import groups_of
from lobby.groups.services import managing, membership
from lobby.moderation import measures
from lobby.moderation.group import ensure_group
from lobby.moderation.models import Report
from lobby.moderation.permissions import accused_in
from tests.support.duels import refused
from tests.support.groups import founded, page_of, played
from tests.support.pages import words
from tests.support.players import client_of, make_moderator


@pytest.fixture
def group(ana, beto):
    return founded(ana, beto, name="Feo")


@pytest.fixture
def report(group, beto):
    client_of(beto).post(f"/groups/{group.pk}/report/", {"reason": "name"})
    return Report.objects.get()


def news_of(player):
    return [str(each) for each in player.notices.order_by("pk")]


def test_the_queue_names_the_group_and_the_case_shows_its_admins_but_not_its_link(group, report, mod):
    client = client_of(mod)
    assert "group: Feo" in words(client.get("/admin/moderation/report/"))
    for page in (f"/admin/moderation/report/{report.pk}/", f"/admin/groups/group/{group.pk}/"):
        text = client.get(page).text
        assert all(each in text for each in ("Ana", "Rename the group", "Close the group"))
        assert group.code not in text


def test_renaming_settles_the_report_and_leaves_the_old_name_only_in_the_audit_trail(act, group, report, ana, beto):
    managing.make_admin(group.pk, ana, beto.pk)
    act(report, "relabel", group, name="Bonito")
    assert Measure.objects.values_list("group_id", "old_name", "new_name").get() == (group.pk, "Feo", "Bonito")
    assert not Report.objects.waiting()
    assert news_of(ana) == ["A moderator renamed your group “Bonito”: Because <b>100%</b>"]
    assert "Feo" not in page_of(group, ana).text + str(news_of(beto))


def test_closing_ends_the_page_and_the_link_and_tells_the_members(act, group, ana, beto, cleo, mod):
    act(group, "disband")
    assert not groups_of(ana)
    assert page_of(group, ana).status_code == client_of(cleo).post(group.invitation_path).status_code == 404
    assert news_of(beto) == ["A moderator closed your group “Feo”: Because <b>100%</b>"]
    assert "Feo" in client_of(mod).get(f"/admin/accounts/measure/{Measure.objects.get().pk}/").text
    with refused("done_already"):
        measures.close_group(mod, "Again", group)


def test_a_report_of_a_group_that_is_gone_can_be_dismissed(act, group, report, ana, beto, mod):
    membership.leave(group.pk, ana), membership.leave(group.pk, beto)
    assert client_of(mod).get("/admin/moderation/report/").status_code == 200
    act(report, "dismiss")
    assert not Report.objects.waiting()


def test_a_moderator_who_is_a_member_can_rename_it_but_not_close_it(group, mod):
    membership.join(group.code, mod)
    measures.rename_group(mod, "Rude", group, "Bonito")
    with refused("own_group"):
        measures.close_group(mod, "I am losing", group)


def test_a_moderator_who_is_its_admin_sees_neither_the_report_nor_its_dismissal(act, group, report, ana, mod):
    membership.join(group.code, mod)
    managing.make_admin(group.pk, ana, mod.pk)
    act(report, "dismiss", by=make_moderator())
    for page in (f"moderation/report/{report.pk}", f"accounts/measure/{Measure.objects.get().pk}"):
        assert client_of(mod).get(f"/admin/{page}/").status_code == 302
    with refused("out_of_reach"):
        measures.rename_group(mod, "Mine", group, "Bonito")


def test_migrating_lets_existing_moderators_see_groups_and_not_djangos_own(mod):
    Permission.objects.filter(content_type__app_label="groups").delete()
    ensure_group()
    assert (mod.has_perm("groups.view_group"), mod.has_perm("auth.view_group")) == (True, False)


def test_neither_renaming_nor_emptying_a_group_hides_what_was_reported(group, report, mod, ana, beto):
    managing.change_settings(group.pk, ana, "Inocente", group.time_zone)
    managing.remove(group.pk, ana, beto.pk)
    membership.leave(group.pk, ana)
    page = words(client_of(mod).get(f"/admin/moderation/report/{report.pk}/"))
    assert ("Feo" in page, accused_in(Report.objects.get())) == (True, [ana])


def test_a_deleted_players_name_leaves_the_records_of_a_group_that_is_gone(mod, ana, beto):
    group = founded(ana, beto, name="Casa de Ana")
    client_of(beto).post(f"/groups/{group.pk}/report/", {"reason": "name", "details": "Ana insulta"})
    measures.rename_group(mod, "Ana no", group, "Casa")
    for player in (ana, beto):
        membership.leave(group.pk, player)
    erase(ana)
    assert Report.objects.values_list("reported_name", "details").get() == ("Casa de […]", "[…] insulta")
    assert Measure.objects.values_list("old_name", "reason").get() == ("Casa de […]", "[…] no")


def test_a_moderators_notice_does_not_take_on_the_name_that_an_admin_chooses_next(group, mod, ana):
    measures.rename_group(mod, "No", group, "Bonito")
    managing.change_settings(group.pk, ana, "Feo", group.time_zone)
    assert news_of(ana) == []


def test_a_moderator_cannot_annul_the_win_of_somebody_who_is_level_with_them_or_ahead(mod, ana, beto):
    founded(ana, beto, mod)
    played(mod, beto)
    duel = played(ana, beto)
    with refused("own_group"):
        measures.annul(mod, "Why", duel)
    played(mod, beto)
    assert measures.annul(mod, "Why", duel).duel_id == duel.pk
