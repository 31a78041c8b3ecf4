from django.urls import include, path

from lobby.views import blocks, bots, challenges, elsewhere, invitations, page, rematches, tables

_at_a_table = [
    path("join/", tables.join, name="join"),
    path("others-waiting/", tables.others_waiting, name="others_waiting"),
    path("bots/<slug:bot>/", bots.hand_over_seat, name="hand_over_seat"),
    path("invitations/", invitations.panel, name="invitation_panel"),
    path("invitations/new/", invitations.invite, name="invite"),
    path("invitations/<int:invitee_id>/withdraw/", invitations.withdraw, name="withdraw_invitation"),
    path("invitation/", invitations.banner, name="invitation_banner"),
    path("invitation/accept/", invitations.accept, name="accept_invitation"),
    path("invitation/decline/", invitations.decline, name="decline_invitation"),
    path("rematch/", rematches.buttons, name="rematch_buttons"),
    path("rematch/agree/", rematches.offer, name="offer_rematch"),
]

urlpatterns = [
    path("", page.lobby, name="lobby"),
    path("watch/", elsewhere.watch, name="watch"),
    path("more/", elsewhere.more, name="more"),
    path("tables/", page.new_game, name="new_game"),
    path("tables/all/", tables.every_table, name="every_table"),
    path("tables/limit/", page.limit, name="limit"),
    path("tables/opponent/", page.opponent_note, name="opponent_note"),
    path("tables/quick/", tables.play_now, name="quick_play"),
    path("bots/<slug:bot>/", bots.start, name="play_bot"),
    path("duels/<slug:duel_id>/", include(_at_a_table)),
    path("challenges/<slug:challenge_id>/", challenges.page, name="challenge"),
    path("challenges/<slug:challenge_id>/accept/", challenges.accept, name="accept_challenge"),
    path("challenges/<slug:challenge_id>/cancel/", challenges.cancel, name="cancel_challenge"),
    path("players/<str:name>/challenge/", challenges.new, name="new_challenge"),
    path("players/<str:name>/challenge/send/", challenges.send, name="send_challenge"),
    path("players/<str:name>/block/", blocks.block, name="block"),
    path("players/<str:name>/unblock/", blocks.unblock, name="unblock"),
]
