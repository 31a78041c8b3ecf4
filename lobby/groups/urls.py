from django.urls import include, path

from lobby.groups.views import joining, managing, pages

_GROUP_ROUTES = [
    path("", pages.page, name="group"),
    path("standings.csv", pages.spreadsheet, name="group_csv"),
    path("leave/", joining.leave, name="leave_group"),
    path("replace-link/", managing.replace_link, name="replace_group_link"),
    path("members/", managing.members, name="group_members"),
    path("members/<int:player_id>/", pages.rivalries, name="group_rivalries"),
    path("members/<int:player_id>/remove/", managing.remove, name="remove_member"),
    path("members/<int:player_id>/make-admin/", managing.make_admin, name="make_group_admin"),
    path("tournaments/new/", managing.new_tournament, name="new_group_tournament"),
]

urlpatterns = [
    path("groups/", pages.my_groups, name="groups"),
    path("groups/new/", joining.new, name="new_group"),
    path("groups/join/<slug:code>/", joining.invitation, name="join_group"),
    path("groups/<int:group_id>/", include(_GROUP_ROUTES)),
]
