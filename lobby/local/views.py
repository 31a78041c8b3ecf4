"""The form with the two names, and the buttons of a duel on one device. The duel itself is on the ordinary table."""

from collections.abc import Callable
from functools import partial, wraps

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.players.visitors import KEPT_FOR
from config.web.http import View
from config.web.refusals import Refusal, why_not
from duels.models import Duel
from duels.selectors.duels import duel_or_404, with_players
from lobby.local import selectors, services
from lobby.local.admission import check_limits, check_welcome
from lobby.local.forms import NamesForm
from lobby.local.pairs import Pair, pair_at, pairs_in, remember


@never_cache
def start(request: HttpRequest) -> HttpResponse:
    """Somebody who must log in first is only told so. A pending action would store the names in the session."""
    pairs, refusal = pairs_in(request.COOKIES), why_not(check_welcome, request)
    form = NamesForm(request.POST if request.method == "POST" else None, initial=pairs[0]._asdict() if pairs else None)
    if not refusal and form.is_valid():
        try:
            check_limits(request)
        except Refusal as over_a_limit:
            form.add_error(None, str(over_a_limit))
        else:
            pair = Pair.new(**form.cleaned_data)
            return _go_to(request, services.start(pair), pair)
    context = {"form": form, "why_not": refusal, "unfinished": selectors.unfinished_duels(pairs), "days": KEPT_FOR.days}
    return render(request, "local/start.html", context)


def _go_to(request: HttpRequest, duel: Duel, pair: Pair) -> HttpResponse:
    """Lead to a duel that has just been started, and keep its pair in the cookie for as long as it lasts."""
    response = redirect(duel)
    others = [each for each in pairs_in(request.COOKIES) if each != pair]
    remember(response, [pair, *selectors.worth_keeping(others)])
    return response


def _device_action(view: Callable[[HttpRequest, Duel, Pair], HttpResponse]) -> View:
    """For a button that only the duel's own device may press. A `Refusal` becomes a message on the start page."""

    @wraps(view)
    def wrapper(request: HttpRequest, duel_id: str) -> HttpResponse:
        if request.method == "POST":
            duel = with_players().filter(pk=duel_id).first()
            try:
                if not (duel and (pair := pair_at(duel, request.COOKIES))):
                    raise Refusal("other_device", _("That duel is gone, or was started on another device."))
                return view(request, duel, pair)
            except Refusal as refusal:
                messages.error(request, str(refusal))
        return redirect("local")

    return wrapper


@_device_action
def pass_device(request: HttpRequest, duel: Duel, pair: Pair) -> HttpResponse:
    check_welcome(request)
    return redirect(services.pass_device(duel))


@_device_action
def play_again(request: HttpRequest, duel: Duel, pair: Pair) -> HttpResponse:
    check_welcome(request)
    return _go_to(request, services.play_again(pair, partial(check_limits, request)), pair)


@_device_action
def discard(request: HttpRequest, duel: Duel, pair: Pair) -> HttpResponse:
    services.discard(duel)
    return redirect("local")


@require_safe
@never_cache
def running_score(request: HttpRequest, duel_id: str) -> HttpResponse:
    """The result fetches this, because it is rendered where no query can be made."""
    duel = duel_or_404(duel_id)
    if duel.is_live or not (pair := pair_at(duel, request.COOKIES)):
        raise Http404
    return render(request, "local/score.html", {"score": selectors.score_after(duel, pair)})
