"""The form in which a player reports another player, a duel, a tournament or a group."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from accounts.decorators import player_or_404, player_page
from accounts.models import User, lock
from config.db.transactions import retried_transaction
from config.web import limits
from config.web.fields import MultilineField
from config.web.refusals import Refusal
from duels.models import Duel
from duels.selectors.duels import duel_or_404
from lobby.groups.decorators import member_page
from lobby.groups.models import Group, Membership
from lobby.moderation.models import Report
from lobby.tournaments.models import Tournament
from lobby.tournaments.selectors.lists import tournament_or_404


class ReportForm(forms.Form):
    reason = forms.ChoiceField(label=_("What is wrong?"), choices=[("", "—"), *Report.Reason.choices])
    details = MultilineField(
        label=_("What happened? (optional)"), required=False, max_length=1000, widget=forms.Textarea({"rows": 4})
    )


@player_page
def report_player(request: HttpRequest, player: User, name: str) -> HttpResponse:
    accused = player_or_404(name)
    return _report(request, player, accused, accused)


@player_page
def report_duel(request: HttpRequest, player: User, duel_id: str) -> HttpResponse:
    duel = duel_or_404(duel_id)
    if duel.host and duel.host.is_visitor:  # A visitor has no account to act on.
        raise Http404
    return _report(request, player, _accused_player(duel, player), duel)


def _accused_player(duel: Duel, reporter: User) -> User | None:
    """Whom the report accuses, or None for both players. Never a bot, or somebody who later joins a waiting table."""
    seat = duel.seat_of(reporter.pk)
    if duel.guest and duel.guest.is_site_bot:
        return duel.host
    if seat:
        return seat.other.player
    return None if duel.guest else duel.host


@player_page
def report_tournament(request: HttpRequest, player: User, tournament_id: int) -> HttpResponse:
    tournament = tournament_or_404(tournament_id)
    return _report(request, player, tournament.organiser, tournament)


@member_page
def report_group(request: HttpRequest, member: Membership) -> HttpResponse:
    return _report(request, member.player, None, member.group)


def _report(
    request: HttpRequest, player: User, accused: User | None, about: User | Duel | Tournament | Group
) -> HttpResponse:
    duel_id = about.pk if isinstance(about, Duel) else ""
    tournament_id = about.pk if isinstance(about, Tournament) else None
    group_id = about.pk if isinstance(about, Group) else None
    form = ReportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            file_report(player, accused, duel_id, **form.cleaned_data, tournament_id=tournament_id, group_id=group_id)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("Thank you. You will hear in your inbox when a moderator has dealt with it."))
            return redirect(about)
    context = {
        "form": form,
        "accused": accused,
        "duel_id": duel_id,
        "tournament_id": tournament_id,
        "group_id": group_id,
    }
    return render(request, "moderation/report.html", context | {"about": about})


@retried_transaction
def file_report(
    reporter: User,
    accused: User | None,
    duel_id: str,
    reason: str,
    details: str = "",
    tournament_id: int | None = None,
    group_id: int | None = None,
) -> Report:
    """Saves a report. Sending the same one again, as by a double click, returns the first."""
    if accused and reporter.pk in (accused.pk, accused.owner_id):
        raise Refusal("yourself", _("You cannot report yourself."))
    if accused and accused.is_site_bot:
        raise Refusal("nobody", _("Nobody is behind that account."))
    lock(reporter.pk)
    fields = {
        "reporter": reporter,
        "player": accused,
        "duel_id": duel_id,
        "tournament_id": tournament_id,
        "group_id": group_id,
        "reason": reason,
        "details": details,
    }
    if earlier := Report.objects.waiting().filter(**fields).first():
        return earlier
    if not limits.REPORTS.allows(reporter.pk):
        raise Refusal("too_many_reports", _("You have sent many reports today. Try again tomorrow."))
    group = Group.objects.filter(pk=group_id).first() if group_id else None
    # A group or a program can be deleted while its report waits, so the report keeps its name.
    name = ""
    if group:
        name = group.name
    elif accused and accused.is_program:
        name = accused.username
    return Report.objects.create(**fields, reported_name=name)
