from datetime import date
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import format_lazy
from django.utils.timezone import localdate
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import player_action, player_or_404, viewer_of
from accounts.models import User
from accounts.players.following import followed_by
from accounts.sessions.pending_actions import resumes_after_login
from accounts.sessions.repeats import repeatable
from config.db.paging import page_number
from config.live.fragments import Fragments
from config.web.refusals import Refusal
from duels.kinds import DiceAccess
from duels.models import Duel
from duels.presenters import previews
from duels.presenters.card import column, headings, sections
from duels.presenters.labels import BOX_NAMES
from duels.rules.card import ROUNDS
from duels.rules.dice import commitment_of
from duels.selectors.duels import duel_or_404, load
from duels.selectors.viewing import view_of
from lobby.daily import dates, presenters, selectors, services
from lobby.daily.history import History
from lobby.daily.models import Day, Entry
from lobby.daily.seal import access_to_dice_of


@require_safe
@never_cache
def page(request: HttpRequest, day: str = "") -> HttpResponse:
    player, shown = viewer_of(request), _date_or_404(day) if day else localdate()
    entry, histogram = selectors.entry_of(player, shown), selectors.histogram_of(shown)
    rank, dice_access = selectors.rank_of(entry, histogram), access_to_dice_of(shown, request.user.pk)
    is_narrowed = "followed" in request.GET
    if player and is_narrowed:
        listed, rows = selectors.rows_among({player.pk, *followed_by(player)}, shown, page_number(request))
    else:
        listed, rows = selectors.page_of(shown, histogram, page_number(request))
    dealt = Day.objects.filter(pk=shown).first()
    month = dates.parse(f"{request.GET.get('month')}-01") or shown
    history = History.of(player)
    title = format_lazy("{} {}", gettext_lazy("Daily duel"), shown.isoformat())
    context = {
        "date": shown,
        "today": shown == localdate() and presenters.panel_of(history, shown, entry, histogram, rank),
        "is_ahead": shown > history.latest_begun,
        "is_playable": shown in history.playable,
        "closes_at": dates.closes_at(shown),
        "entry": entry,
        "rank": rank,
        "share": entry and rank and presenters.share_text(request, entry, rank),
        "grades": entry and rank and presenters.grades_of(entry),
        "cards": histogram.total(),
        "page": listed,
        "rows": rows,
        "is_narrowed": player and is_narrowed,
        "histogram": presenters.histogram_chart(histogram, entry.total if entry and rank else None),
        "sees_cards": dice_access >= DiceAccess.CARDS,
        "is_sealed": dice_access < DiceAccess.SEED,
        "costliest": dealt and dice_access >= DiceAccess.CARDS and presenters.costliest_round(dealt),
        "par": dealt and dice_access >= DiceAccess.CARDS and dealt.par_seat.card.total,
        "commitment": dealt and commitment_of(bytes.fromhex(dealt.seed)),
        "calendar": player and presenters.calendar_of(player, month, history.latest_begun),
        "preview": previews.of_site(previews.language_for(request, None), title),
    }
    return render(request, "daily/page.html", context)


@require_safe
@never_cache
def panel(request: HttpRequest) -> HttpResponse:
    """The daily duel's line in the lobby, which htmx reloads at midnight and when the player's duels change."""
    return render(request, "daily/in_lobby.html")


@repeatable
@resumes_after_login(lambda: _("Once you are in, you play the daily duel."))
@player_action
def play(request: HttpRequest, player: User) -> HttpResponse:
    """The button posts the date that it shows, so that a click just after midnight starts the card that was meant."""
    day = dates.parse(request.POST["date"]) if "date" in request.POST else localdate()
    if day is None:
        raise Refusal("no_such_date", _("That is not a date of the daily duel."))
    services.check_may_start(player, day)
    return redirect(services.start(player, day))


@repeatable
@resumes_after_login(lambda day: _("Once you are in, your practice begins."))
@player_action
def practise(request: HttpRequest, player: User, day: str) -> HttpResponse:
    return redirect(services.practise(player, _date_or_404(day)))


@require_safe
@never_cache
def place(request: HttpRequest, duel_id: str) -> HttpResponse:
    """A finished card's place. The result loads it with htmx, so that the last move does not wait for the solver."""
    duel, day = _duel_and_date_or_404(duel_id)
    entry, histogram = selectors.up_to_date(Entry.objects.filter(duel=duel).first()), selectors.histogram_of(day)
    if entry is None:  # The duel is a practice.
        total = view_of(duel, request.user.pk).own.card.total
        would_be = selectors.hypothetical_rank(total, histogram)
        return render(request, "daily/practised.html", {"date": day, "rank": would_be})
    rank = selectors.rank_of(entry, histogram)
    context: dict[str, Any] = {"entry": entry, "rank": rank}
    if rank and entry.player_id == request.user.pk:
        context["share"] = presenters.share_text(request, entry, rank)
        context["grades"] = presenters.grades_of(entry)
        context["streak"] = len(History.of(entry.player).streak)
    return render(request, "daily/place.html", context)


@require_safe
def ranking_of_duel(request: HttpRequest, duel_id: str) -> HttpResponse:
    """Redirect to the ranking of a duel's date. A table's page links here because it does not know that date."""
    day = _duel_and_date_or_404(duel_id)[1]
    address = reverse("daily") if day == localdate() else reverse("daily_date", args=[day.isoformat()])
    return redirect(f"{address}#ranking")


@require_safe
@never_cache
def beside_mine(request: HttpRequest, day: str, name: str) -> HttpResponse:
    """Compare another player's card with the viewer's own, round by round."""
    shown, player = _date_or_404(day), viewer_of(request)
    theirs, mine = selectors.entry_of(player_or_404(name), shown), selectors.entry_of(player, shown)
    if not (theirs and theirs.is_finished):
        raise Http404
    if access_to_dice_of(shown, request.user.pk) is DiceAccess.NONE:
        messages.info(
            request, _("Other players' cards are sealed until the date closes, unless you play all 13 boxes.")
        )
        return redirect("daily_date", day)
    if not (mine and mine.is_finished) or mine == theirs:
        return redirect(theirs)
    parts: Fragments = {}
    rounds = []
    for side, entry in (("own", mine), ("other", theirs)):
        seat = view_of(load(entry.duel_id), request.user.pk).own
        parts |= column(side, seat.visible, request.LANGUAGE_CODE)
        parts |= headings(side, seat.player, request.LANGUAGE_CODE, is_viewer=entry == mine)
        played = zip(seat.card.rounds, entry.lost_by_round, strict=False)
        cells = [(BOX_NAMES[each.box], each.points, lost / 100) for each, lost in played]
        rounds.append(cells + [None] * (ROUNDS - len(cells)))
    context = {"date": shown, "mine": mine, "theirs": theirs, "parts": parts, "sections": sections(parts)}
    return render(request, "daily/beside_mine.html", context | {"rounds": list(zip(*rounds, strict=True))})


def _duel_and_date_or_404(duel_id: str) -> tuple[Duel, date]:
    duel = duel_or_404(duel_id)
    if day := selectors.date_of(duel):
        return duel, day
    raise Http404


def _date_or_404(text: str) -> date:
    if day := dates.parse(text):
        return day
    raise Http404
