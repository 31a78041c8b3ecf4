"""A group's titles on its champion's profile."""

from lobby.groups.models import Group
from tests.support.duels import quick_win
from tests.support.groups import founded
from tests.support.pages import words
from tests.support.players import client_of


def profile(player, viewer):
    return words(client_of(viewer).get(player.get_absolute_url()))


def test_a_title_shows_once_its_month_is_over_and_only_members_learn_the_groups_name(clock, ana, beto, cleo):
    founded(ana, beto, name="Los Secretos")
    quick_win(ana, beto)
    assert "Titles" not in profile(ana, beto)
    clock.go_down_for(days=31)
    assert "Los Secretos First place 1 time" in profile(ana, beto)
    for stranger in (cleo, None):
        assert ("In a group First place" in profile(ana, stranger), "Secretos" in profile(ana, stranger)) == (
            True,
            False,
        )
    assert "Titles" not in profile(beto, ana)


def test_a_group_that_a_moderator_closed_gives_no_title(clock, ana, beto):
    founded(ana, beto)
    quick_win(ana, beto)
    clock.go_down_for(days=31)
    Group.objects.update(is_closed=True)
    assert "Titles" not in profile(ana, beto)
