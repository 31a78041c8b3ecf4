from accounts.models import User
from accounts.players.data import PlayerData

erased = []

PLAYER_DATA = [
    PlayerData(User, "sample", lambda player: player.username.upper(), lambda player: erased.append(player.username))
]
