from allauth.account.views import LogoutView
from django.urls import include, path, re_path

from accounts.login import reauthentication
from accounts.players.sanctions import open_to_sanctioned
from accounts.views import account, data, following, home_screen, mail, names, passkeys, programs, push

urlpatterns = [
    path("accounts/login/", account.LoginView.as_view()),
    path("accounts/signup/", account.SignupView.as_view()),
    path("accounts/email/", mail.EmailView.as_view()),
    re_path(r"^accounts/confirm-email/(?P<key>[-:\w]+)/$", mail.ConfirmEmailView.as_view()),
    path("accounts/password/reset/", mail.ResetView.as_view()),
    path("accounts/password/reset/done/", mail.ResetSentView.as_view()),
    re_path(r"^accounts/password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$", mail.NewPasswordView.as_view()),
    path("accounts/reauthenticate/", open_to_sanctioned(reauthentication.PasswordPrompt.as_view())),
    path("accounts/2fa/reauthenticate/", open_to_sanctioned(reauthentication.CodePrompt.as_view())),
    path("accounts/logout/", open_to_sanctioned(LogoutView.as_view())),
    # The routes above override some of allauth's. They need no names, because allauth's names give the same addresses.
    path("accounts/", include("allauth.urls")),
    path("accounts/passkeys/", passkeys.my_passkeys, name="passkeys"),
    path("accounts/passkeys/login/", passkeys.PasskeyLogin.as_view(), name="passkey_login"),
    path(
        "accounts/passkeys/confirm/",
        open_to_sanctioned(passkeys.PasskeyPrompt.as_view()),
        name="mfa_reauthenticate_webauthn",  # allauth looks for this name.
    ),
    path("account/", account.account, name="account"),
    path("account/face/", account.pick_face, name="pick_face"),
    path("account/data/", data.start_download, name="my_data"),
    path("account/data.json", data.download, name="download_data"),
    path("account/delete/", data.delete_account, name="delete_account"),
    path("account/programs/", programs.my_programs, name="programs"),
    path("account/programs/<int:program_id>/token/", programs.replace_token, name="replace_token"),
    path("account/programs/<int:program_id>/challenges/", programs.set_takes_challenges, name="takes_challenges"),
    path("account/programs/<int:program_id>/delete/", programs.delete, name="delete_program"),
    path("inbox/", account.inbox, name="inbox"),
    path("names/", names.name_suggestions, name="name_suggestions"),
    path("names/all/", names.every_name, name="every_name"),
    path("names/check/", account.check_name, name="check_name"),
    path("players/<str:name>/follow/", following.follow, name="follow"),
    path("players/<str:name>/unfollow/", following.unfollow, name="unfollow"),
    path("players/<str:name>/following/", following.button, name="follow_button"),
    path("mail/unsubscribe/", mail.unsubscribe, name="unsubscribe"),
    path("mail/resume/", mail.resume, name="resume_mail"),
    path("push/", push.subscription, name="push"),
    path("push/off/", push.unsubscribe, name="push_off"),
    path("language/", account.set_language, name="set_language"),
    path("manifest.webmanifest", home_screen.manifest, name="manifest"),
    path("service-worker.js", home_screen.service_worker, name="service_worker"),
    path("offline/", home_screen.offline, name="offline"),
]
