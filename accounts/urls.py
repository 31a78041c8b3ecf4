from django.urls import path

from accounts import views

urlpatterns = [
    path("accounts/signup/", views.SignupView.as_view()),
    path("language/", views.set_language, name="set_language"),
]
