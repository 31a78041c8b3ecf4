from collections.abc import Mapping
from dataclasses import replace

from django.utils.translation import gettext_lazy as _

from duels.kinds import Device, Kind
from duels.models import Duel, Side
from duels.models.terms import Terms
from lobby.local.pairs import pair_at


class _OnOneDevice(Kind):
    label = _("On one device")
    has_clock = False
    shares_device = True
    result_template = "local/result.html"
    exits_template = "local/exits.html"

    def terms(self, wanted: Terms) -> Terms:
        """The table is blind, which hides the first card from the second player and from spectators alike."""
        return replace(super().terms(wanted), blind=True)

    def device_at(self, duel: Duel, cookies: Mapping[str, str]) -> Device | None:
        pair = pair_at(duel, cookies)
        names = pair.names_at(duel) if pair else None
        return Device(side_in_turn(duel), names) if names else None


ON_ONE_DEVICE = _OnOneDevice("local", is_listed=False, is_rated=False, is_counted=False, public_name="one_device")


def side_in_turn(duel: Duel) -> Side | None:
    """The seat that the device has, or None at the curtain. `paired_at` is when the second player took the device."""
    if duel.paired_at:
        return Side.GUEST
    return None if duel.is_live and duel.host_done_at else Side.HOST
