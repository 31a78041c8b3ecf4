"""The form in which a suspended or banned player appeals."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from accounts.decorators import player_page
from accounts.models import User
from accounts.players.sanctions import SHUTTING_OUT, open_to_sanctioned
from config.web.fields import MultilineField
from config.web.http import home
from config.web.refusals import Refusal
from lobby.moderation.appeals import file_appeal
from lobby.moderation.models import LONGEST_APPEAL, Appeal


class AppealForm(forms.Form):
    text = MultilineField(
        label=_("Why should it be undone?"), max_length=LONGEST_APPEAL, widget=forms.Textarea({"rows": 6})
    )


@open_to_sanctioned
@player_page
def appeal(request: HttpRequest, player: User, measure_id: int) -> HttpResponse:
    sanction = get_object_or_404(player.measures, pk=measure_id, kind__in=SHUTTING_OUT)
    if request.method != "POST" and (not sanction.in_force or Appeal.objects.filter(measure=sanction).exists()):
        return redirect(home())  # After the Back button, that page says how the appeal stands.
    form = AppealForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            file_appeal(player, sanction, form.cleaned_data["text"])
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect(home())
    return render(request, "moderation/appeal.html", {"form": form, "sanction": sanction})
