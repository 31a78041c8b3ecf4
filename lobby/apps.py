from django.apps import AppConfig


class LobbyConfig(AppConfig):
    name = "lobby"

    def ready(self) -> None:
        from duels.signals import seat_freed
        from lobby.services.invitations import renew

        seat_freed.connect(renew)
