from django.urls import path

from accounts import views

urlpatterns = [
    path("accounts/signup/", views.SignupView.as_view()),
    path("account/", views.account, name="account"),
    path("inbox/", views.inbox, name="inbox"),
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("names/", views.name_suggestions, name="name_suggestions"),
    path("language/", views.set_language, name="set_language"),
]
