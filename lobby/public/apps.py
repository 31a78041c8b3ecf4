from django.apps import AppConfig
from django.core import checks

from lobby.public.own_texts import check_folder


class PublicConfig(AppConfig):
    name = "lobby.public"

    def ready(self) -> None:
        checks.register(check_folder)
