from django.urls import path, re_path

from accounts import data_views, follow_views, mail_views, reauthentication, views
from accounts.notice_mail import views as notice_mail
from accounts.push import views as push

urlpatterns = [
    path("accounts/login/", views.LoginView.as_view()),
    path("accounts/signup/", views.SignupView.as_view()),
    path("accounts/email/", mail_views.EmailView.as_view()),
    re_path(r"^accounts/confirm-email/(?P<key>[-:\w]+)/$", mail_views.ConfirmEmailView.as_view()),
    path("accounts/password/reset/", mail_views.ResetView.as_view()),
    path("accounts/password/reset/done/", mail_views.ResetSentView.as_view()),
    re_path(
        r"^accounts/password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$", mail_views.NewPasswordView.as_view()
    ),
    path("accounts/reauthenticate/", reauthentication.PasswordPrompt.as_view()),
    path("accounts/2fa/reauthenticate/", reauthentication.CodePrompt.as_view()),
    path("account/", views.account, name="account"),
    path("account/data/", data_views.start_download, name="my_data"),
    path("account/data.json", data_views.download, name="download_data"),
    path("account/delete/", data_views.delete_account, name="delete_account"),
    path("inbox/", views.inbox, name="inbox"),
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("names/", views.name_suggestions, name="name_suggestions"),
    path("names/all/", views.every_name, name="every_name"),
    path("names/check/", views.check_name, name="check_name"),
    path("players/<str:name>/follow/", follow_views.follow, name="follow"),
    path("players/<str:name>/unfollow/", follow_views.unfollow, name="unfollow"),
    path("players/<str:name>/following/", follow_views.button, name="follow_button"),
    path("mail/unsubscribe/", notice_mail.unsubscribe, name="unsubscribe"),
    path("mail/resume/", notice_mail.resume, name="resume_mail"),
    path("push/", push.subscription, name="push"),
    path("push/off/", push.unsubscribe, name="push_off"),
    path("language/", views.set_language, name="set_language"),
]
