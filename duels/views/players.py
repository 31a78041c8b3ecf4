from statistics import median

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import player_or_404, viewer_of
from accounts.models import User
from accounts.players import search
from accounts.players.badges import Badge
from config.db.paging import Page
from config.live.presence import presence
from config.web.fields import NameInput
from config.web.http import MOST_SUGGESTIONS
from duels.kinds import kind_of
from duels.models import Outcome
from duels.presenters import previews
from duels.presenters.charts import chart, date_span
from duels.presenters.history import ResultRow
from duels.ratings import leaderboard, statistics
from duels.selectors.duels import duel_or_404
from duels.services.bots import key_of

LATEST_DUELS = 5
PAGE_SIZE = 20


class HistoryFilter(forms.Form):
    opponent = forms.CharField(label=_("Against"), required=False, max_length=40, widget=NameInput("every_name"))
    outcome = forms.ChoiceField(label=_("Result"), required=False, choices=[("", _("Any")), *Outcome.choices])

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET)
        self.request = request

    def clean_opponent(self) -> User | None:
        name = self.cleaned_data["opponent"]
        opponent = User.objects.named(name).first() if name else None
        if opponent or not name:
            return opponent
        if not search.is_within_limit(self.request):
            raise forms.ValidationError(search.TOO_MANY)
        alike = search.find(User.objects.registered(), name, MOST_SUGGESTIONS)
        if len(alike) != 1:
            self.suggestions = alike
            raise forms.ValidationError(_("Several names match.") if alike else _("No player has that name."))
        self.data = {**dict(self.data.items()), "opponent": alike[0].username}  # the field shows who was meant
        return alike[0]


@require_safe
def profile(request: HttpRequest, name: str) -> HttpResponse:
    subject, viewer = player_or_404(name), viewer_of(request)
    strengths, losses = statistics.strengths_of(subject), statistics.points_lost_by(subject)
    tally = statistics.tally_of(subject)
    context = {
        "subject": subject,
        "player": Badge.of(subject),
        "online": presence.has(subject.pk),
        "place": leaderboard.place_of(subject),
        "tally": tally,
        "preview": previews.of_player(subject, tally, previews.language_for(request, subject)),
        "owners_language": previews.language_of(subject),
        "strength_chart": chart([strength for _at, strength in strengths]),
        "strength_dates": date_span([at for at, _strength in strengths]),
        "lost_chart": chart([lost for _at, lost in losses]),
        "lost_dates": date_span([at for at, _lost in losses]),
        "usual_loss": losses and median(lost for _at, lost in losses),
        "recent_form": statistics.recent_form(subject),
        "best_cards": [ResultRow.of(result) for result in statistics.best_cards(subject)],
        "bot": key_of(subject),
        "rows": [ResultRow.of(result) for result in statistics.history_of(subject)[:LATEST_DUELS]],
    }
    if viewer and viewer != subject:
        context["head_to_head"] = statistics.head_to_head(viewer, subject)
        context["is_blocked"] = viewer.blocks.filter(blocked=subject).exists()
    return render(request, "duels/profile.html", context)


@require_safe
def history(request: HttpRequest, name: str) -> HttpResponse:
    subject, form = player_or_404(name), HistoryFilter(request)
    results = statistics.history_of(subject)
    if form.is_valid():
        results = results.filter(**{field: value for field, value in form.cleaned_data.items() if value})
    else:
        results = results.none()
    page = Page.of(results, request, PAGE_SIZE)
    context = {"subject": subject, "form": form, "page": page, "rows": [ResultRow.of(each) for each in page.items]}
    return render(request, "duels/history.html", context)


@require_safe
@never_cache
def running_score(request: HttpRequest, duel_id: str) -> HttpResponse:
    """The score so far between a duel's players. Its result fetches this separately, so that no move waits for it."""
    duel = duel_or_404(duel_id)
    own_seat = duel.seat_of(request.user.pk)
    seat = own_seat or duel.seats[0]
    player, opponent = seat.player, seat.other.player
    if duel.is_live or not (player and opponent and kind_of(duel).is_counted):
        raise Http404
    score = statistics.head_to_head(player, opponent)
    context = {"player": player, "opponent": opponent, "is_seated": bool(own_seat), "score": score}
    return render(request, "duels/table/running_score.html", context)
