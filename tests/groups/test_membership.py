"""Founding, joining and leaving, the limits, and what admins can do."""

import pytest
from django.test import Client

from accounts.models import Notice, User
from accounts.players.data import erase
from lobby.groups.models import Group, Membership
from lobby.groups.selectors import admins_of, fellow_member_ids, groups_of
from lobby.groups.services import managing, membership
from lobby.moderation import measures
from tests.support.duels import refused
from tests.support.groups import founded, page_of, played
from tests.support.pages import words
from tests.support.players import PASSWORD, client_of, log_in, make_player
from tests.support.tournaments import inbox_of


def test_a_group_begins_in_its_founders_time_zone_with_them_as_admin(ana):
    client = client_of(ana)
    client.cookies["time_zone"] = "America/Lima"
    answer = client.post("/groups/new/", {"name": "  La   oficina "})
    group = Group.objects.get()
    assert answer.url == group.get_absolute_url()
    assert (group.name, group.time_zone, admins_of(group)) == ("La oficina", "America/Lima", [ana])


def test_a_player_founds_five_and_an_emptied_one_frees_a_place(ana):
    groups = [founded(ana) for _ in range(5)]
    assert "You have founded 5 groups already" in words(client_of(ana).get("/groups/new/"))
    with refused("founded_too_many"):
        founded(ana)
    membership.leave(groups[0].pk, ana)
    founded(ana)


def test_a_player_belongs_to_twenty(group, beto):
    for founder in [make_player() for _ in range(4)]:
        others = [founded(founder) for _ in range(5)]
        for other in others[: 20 - groups_of(beto).count()]:
            membership.join(other.code, beto)
    with refused("in_too_many"):
        membership.join(others[-1].code, beto)
    with refused("in_too_many"):
        founded(beto)


def test_a_group_takes_128_members(group):
    crowd = User.objects.bulk_create(User(username=f"many{n}", name_key=f"many{n}") for n in range(124))
    Membership.objects.bulk_create(Membership(group=group, player=player) for player in crowd)
    membership.join(group.code, make_player())
    with refused("full"):
        membership.join(group.code, make_player())
    assert "This group is full" in words(Client().post(group.invitation_path))


def test_opening_the_link_joins_nobody_and_its_button_joins_once(group):
    client = client_of(dora := make_player())
    assert 'data-action="join"' in client.get(group.invitation_path).text
    assert not groups_of(dora)
    assert {client.post(group.invitation_path).url for _ in range(2)} == {group.get_absolute_url()}
    assert group.memberships.filter(player=dora).count() == 1


def test_the_link_shows_a_stranger_no_members_names(group, client):
    assert "Beto" not in client.get(group.invitation_path).text


def test_the_button_joins_through_sign_up_with_no_second_press(group, client):
    form = client.post(group.invitation_path, follow=True)
    assert "Once you are in, you join the group “Los García”." in words(form)
    fields = {"username": "Dora", "password1": PASSWORD, "next": group.invitation_path}
    assert 'data-member="Dora"' in client.post("/accounts/signup/", fields, follow=True).text


def test_the_button_joins_through_login_with_no_second_press(group, client):
    make_player("Dora")
    client.post(group.invitation_path)
    assert 'data-member="Dora"' in client.get(log_in("Dora", client, next=group.invitation_path).url, follow=True).text


def test_a_link_that_is_replaced_during_the_sign_up_says_so(group, ana, client):
    client.post(group.invitation_path)
    managing.replace_link(group.pk, ana)
    fields = {"username": "Dora", "password1": PASSWORD, "next": group.invitation_path}
    assert "This link does not work" in words(client.post("/accounts/signup/", fields, follow=True))
    assert group.memberships.count() == 3


def test_a_removed_member_needs_a_new_link(group, ana, beto):
    managing.remove(group.pk, ana, beto.pk)
    assert page_of(group, beto).status_code == 404
    assert "An admin removed you" in words(client_of(beto).post(old_link := group.invitation_path))
    managing.replace_link(group.pk, ana)
    assert client_of(beto).post(old_link).status_code == 404
    group.refresh_from_db()
    assert client_of(beto).post(group.invitation_path).url == group.get_absolute_url()


@pytest.mark.parametrize("action", ["replace-link/", "members/{}/remove/", "members/{}/make-admin/", "members/"])
def test_only_an_admin_can(group, ana, beto, cleo, action):
    def state():
        return list(Group.objects.values()), list(Membership.objects.order_by("pk").values())

    path, fields = group.get_absolute_url() + action.format(cleo.pk), {"name": "Otra", "time_zone": "UTC"}
    before = state()
    assert "Only an admin of the group can do that." in words(client_of(beto).post(path, fields, follow=True))
    client_of(make_player()).post(path, fields)
    assert state() == before
    client_of(ana).post(path, fields)
    assert state() != before


@pytest.mark.parametrize("goes", ["leaves", "is deleted", "is banned"])
def test_when_the_last_admin_goes_the_longest_standing_member_takes_over(group, ana, beto, cleo, mod, goes):
    membership.leave(group.pk, beto)
    membership.join(group.code, beto)  # Cleo has now stood longer.
    {
        "leaves": lambda: membership.leave(group.pk, ana),
        "is deleted": lambda: erase(ana),
        "is banned": lambda: measures.shut_out(mod, "Cheating", ana),
    }[goes]()
    assert set(admins_of(group)) - {ana} == {cleo}
    assert [str(each) for each in cleo.notices.all()] == ["You are now an admin of “Los García”."]


def test_nobody_takes_over_while_an_admin_remains(group, ana, cleo):
    managing.make_admin(group.pk, ana, cleo.pk)
    membership.leave(group.pk, ana)
    assert admins_of(group) == [cleo]


def test_a_banned_member_does_not_take_over(group, ana, beto, cleo, mod):
    measures.shut_out(mod, "Cheating", beto)
    membership.leave(group.pk, ana)
    assert admins_of(group) == [cleo]


def test_an_admin_who_comes_back_is_an_ordinary_member(group, ana, beto):
    membership.leave(group.pk, ana)
    membership.join(group.code, ana)
    assert admins_of(group) == [beto]


def test_an_empty_group_is_deleted_with_its_notices(group, ana, beto, cleo):
    played(ana, beto)
    for player in (ana, beto, cleo, cleo):
        assert client_of(player).post(f"/groups/{group.pk}/leave/").url == "/groups/"
    assert not Group.objects.exists()
    assert not Notice.objects.filter(kind="group_admin").exists()
    assert inbox_of(ana)


def test_fellow_members_are_the_present_members_of_present_groups(group, ana, beto, cleo):
    left = founded(make_player(), ana)
    membership.leave(left.pk, ana)
    membership.leave(group.pk, cleo)
    assert (list(groups_of(ana)), fellow_member_ids(ana)) == ([group], {beto.pk})


@pytest.mark.scaled
@pytest.mark.parametrize("page", ["", "leave/", "replace-link/", "members/", "members/{0}/remove/"])
def test_a_number_too_large_for_the_database_is_no_group(ana, page):
    client, path = client_of(ana), f"/groups/{{0}}/{page}".format("9" * 30)
    assert (client.post(path) if page else client.get(path)).status_code in (302, 404)
