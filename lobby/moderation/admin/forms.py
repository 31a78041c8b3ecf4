"""One form for each measure. All ask for a reason."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, ClassVar

from allauth.account.adapter import get_adapter
from django import forms
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.models import Measure, User
from accounts.models.measures import MAX_REASON_LENGTH
from accounts.names import MAX_LENGTH
from config.web.fields import MultilineField
from lobby.moderation import measures
from lobby.tournaments.forms import NameField


class MeasureForm(forms.Form):
    effect: ClassVar["str | Promise"]
    measure: ClassVar[Callable[..., Measure]]  # gets the moderator, the reason, the target and any further fields
    reason = MultilineField(label=_("Reason"), max_length=MAX_REASON_LENGTH, widget=forms.Textarea({"rows": 3}))

    def clean_reason(self) -> str:
        return " ".join(self.cleaned_data["reason"].split())

    def effect_on(self, target: Any) -> "str | Promise":
        return self.effect

    def take(self, moderator: User, target: Any) -> Measure:
        reason, *more = self.cleaned_data.values()
        return type(self).measure(moderator, reason, target, *more)


class Warn(MeasureForm):
    measure = measures.warn
    effect = _("The player gets your reason as a warning.")


class Ban(MeasureForm):
    measure = measures.ban
    effect = _(
        "The player is shut out at once and shown your reason. They leave the leaderboard and the daily rankings, "
        "and their challenges and invitations are withdrawn. Every waiting case about them alone is settled."
    )
    is_for_cheating = forms.BooleanField(
        label=_("The ban is for cheating: annul their rated wins of the last 30 days"),
        help_text=_("Each of their victims is told of the ban, and what strength they get back."),
        required=False,
    )


class Suspend(MeasureForm):
    measure = measures.shut_out
    effect = _(
        "The player is shut out at once and shown your reason. Meanwhile they are not on the leaderboard or in the "
        "daily rankings. Their challenges and invitations are withdrawn."
    )
    days = forms.IntegerField(label=_("Days"), min_value=1, max_value=365, initial=7)

    def clean_days(self) -> timedelta:
        return timedelta(days=self.cleaned_data["days"])


class Rename(MeasureForm):
    measure = measures.rename
    effect = _(
        "The player, or a program's owner, is shown your reason. Nobody else can take the old name, "
        "and a person can log in with either."
    )
    name = forms.CharField(label=_("New name"), max_length=MAX_LENGTH)

    def clean_name(self) -> str:
        """Checks only the format. The measure checks if the name is taken, after ruling out a second click."""
        return str(get_adapter().clean_username(self.cleaned_data["name"], shallow=True))


class Close(MeasureForm):
    measure = measures.close_table
    effect = _("The duel ends with no result, and its players are shown your reason. This cannot be undone.")


class Annul(MeasureForm):
    measure = measures.annul
    effect = _(
        "Any rating changes are refunded, the duel leaves the statistics or the daily ranking, "
        "and its players are shown your reason."
    )


class Retitle(MeasureForm):
    measure = measures.rename_tournament
    effect = _("The organiser is shown your reason. Only the audit trail keeps the old name.")
    name = NameField(_("New name"))


class Cancel(MeasureForm):
    measure = measures.cancel_tournament
    effect = _(
        "It pairs no more rounds, and leaves the lists and profiles, and its players are shown your reason. "
        "Its duels stand, and those in play go on. This cannot be undone."
    )


class Relabel(MeasureForm):
    measure = measures.rename_group
    effect = _("The group's admins are shown your reason. Only the audit trail keeps the old name.")
    name = NameField(_("New name"))


class Disband(MeasureForm):
    measure = measures.close_group
    effect = _(
        "The group's page and link stop working, and its members are shown your reason. "
        "Their duels stand. This cannot be undone."
    )


class Dismiss(MeasureForm):
    measure = measures.dismiss
    effect = _("The case leaves the queue, and nothing happens to the player. Only moderators see your reason.")


class Answer(MeasureForm):
    measure = measures.answer_appeal
    effect = _("The measure stays as it is. The player is shown your reason as the answer, and cannot appeal it again.")


class Undo(MeasureForm):
    measure = measures.undo
    effect = _(
        "Unless another sanction is in force, the player is shown your reason, can log in again, and returns to the "
        "leaderboard and the daily rankings. Void duels stay void, and missed rounds stay missed."
    )
    _OTHER_EFFECTS = {
        Measure.Kind.WARN: _("The player is told that the warning is withdrawn, with your reason."),
        Measure.Kind.RENAME: _("The player gets the former name back, and is shown your reason."),
        Measure.Kind.ANNUL: _("The duel counts again, with both rating changes, and its players see your reason."),
    }

    def effect_on(self, target: Any) -> "str | Promise":
        return self._OTHER_EFFECTS.get(target.kind, self.effect)


_EVERY_FORM: list[type[MeasureForm]] = [
    Warn,
    Suspend,
    Ban,
    Rename,
    Close,
    Annul,
    Retitle,
    Cancel,
    Relabel,
    Disband,
    Dismiss,
    Answer,
    Undo,
]
FORMS = {form.__name__.lower(): form for form in _EVERY_FORM}  # by `Measure.Kind`
