"""Final places. They are stored, so that a profile need not count any standings."""

from accounts.notices.inbox import notify
from lobby.tournaments import notices
from lobby.tournaments.models import Entrant, Tournament
from lobby.tournaments.selectors.sheet import Sheet, read_sheet


def award(tournament: Tournament) -> None:
    """At the end. Everybody in the standings is told."""
    sheet, _ = store_places(tournament)
    for each in sheet.standings:
        _tell(sheet, each.player_id, notices.PLACED, notices.NOT_PLACED)


def count_again(tournament: Tournament) -> None:
    """After a moderator's ruling. Only the players whose place has changed are told."""
    if tournament.has_final_places:
        sheet, moved = store_places(tournament)
        for player_id in moved:
            _tell(sheet, player_id, notices.PLACE_CHANGED, notices.PLACE_LOST)


def store_places(tournament: Tournament) -> tuple[Sheet, list[int]]:
    """Returns the sheet, and the ids of the players whose place has changed."""
    sheet = read_sheet(tournament)
    moved = [each for each in sheet.entrants.values() if each.place != sheet.places.get(each.player_id)]
    for entrant in moved:
        entrant.place = sheet.places.get(entrant.player_id)
    Entrant.objects.bulk_update(moved, ["place"])
    return sheet, [each.player_id for each in moved]


def _tell(sheet: Sheet, player_id: int, with_a_place: str, without_one: str) -> None:
    if place := sheet.places.get(player_id):
        notify(player_id, with_a_place, tournament=sheet.tournament.pk, place=place, players=len(sheet.places))
    else:
        notify(player_id, without_one, tournament=sheet.tournament.pk)
