from django.urls import path

from lobby.public import views
from lobby.public.pages import TITLES

urlpatterns = [path(f"{name}/", views.page, {"name": name}, name=name) for name in TITLES]
