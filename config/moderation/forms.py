"""One form for each measure. All ask for a reason."""

from datetime import timedelta
from typing import Any, ClassVar

from django import forms
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.fields import Paragraphs
from accounts.models import Measure, User
from accounts.models.moderation import MAX_REASON_LENGTH
from config.moderation import measures


class MeasureForm(forms.Form):
    effect: ClassVar["str | Promise"]
    reason = Paragraphs(label=_("Reason"), max_length=MAX_REASON_LENGTH, widget=forms.Textarea({"rows": 3}))

    def clean_reason(self) -> str:
        return " ".join(self.cleaned_data["reason"].split())

    def effect_on(self, target: Any) -> "str | Promise":
        return self.effect

    def take(self, moderator: User, target: Any) -> Measure:
        raise NotImplementedError


class Warn(MeasureForm):
    effect = _("The player gets your reason as a warning.")

    def take(self, moderator: User, target: Any) -> Measure:
        return measures.warn(moderator, self.cleaned_data["reason"], target)


class Ban(MeasureForm):
    effect = _("The player is shut out at once and shown your reason. Their unfinished duels are void.")

    def take(self, moderator: User, target: Any) -> Measure:
        return measures.shut_out(moderator, self.cleaned_data["reason"], target)


class Suspend(Ban):
    days = forms.IntegerField(label=_("Days"), min_value=1, max_value=365, initial=7)

    def take(self, moderator: User, target: Any) -> Measure:
        duration = timedelta(days=self.cleaned_data["days"])
        return measures.shut_out(moderator, self.cleaned_data["reason"], target, duration)


class Rename(MeasureForm):
    effect = _("The player is shown your reason, and can log in with either name. Nobody else can take the old one.")
    name = forms.CharField(label=_("New name"), max_length=40)

    def take(self, moderator: User, target: Any) -> Measure:
        return measures.rename(moderator, self.cleaned_data["reason"], target, self.cleaned_data["name"])


class Close(MeasureForm):
    effect = _("The duel ends with no result, and its players are shown your reason. This cannot be undone.")

    def take(self, moderator: User, target: Any) -> Measure:
        return measures.close_table(moderator, self.cleaned_data["reason"], target)


class Annul(MeasureForm):
    effect = _(
        "Both rating changes are refunded, the duel leaves the statistics, and its players are shown your reason."
    )

    def take(self, moderator: User, target: Any) -> Measure:
        return measures.annul(moderator, self.cleaned_data["reason"], target)


class Dismiss(MeasureForm):
    effect = _("The case leaves the queue, and nothing happens to the player. Only moderators see your reason.")

    def take(self, moderator: User, target: Any) -> Measure:
        return measures.dismiss(moderator, self.cleaned_data["reason"], target)


class Undo(MeasureForm):
    effect = _(
        "The player is shown your reason, and can log in again unless another sanction is in force. "
        "Void duels stay void."
    )
    _OTHER_EFFECTS = {
        Measure.Kind.WARN: _("The player is told that the warning is withdrawn, with your reason."),
        Measure.Kind.RENAME: _("The player gets the former name back, and is shown your reason."),
        Measure.Kind.ANNUL: _("The duel counts again, with both rating changes, and its players see your reason."),
    }

    def effect_on(self, target: Any) -> "str | Promise":
        return self._OTHER_EFFECTS.get(target.kind, self.effect)

    def take(self, moderator: User, target: Any) -> Measure:
        return measures.undo(moderator, self.cleaned_data["reason"], target)


FORMS: dict[str, type[MeasureForm]] = {
    Measure.Kind.WARN: Warn,
    Measure.Kind.SUSPEND: Suspend,
    Measure.Kind.BAN: Ban,
    Measure.Kind.RENAME: Rename,
    Measure.Kind.CLOSE: Close,
    Measure.Kind.ANNUL: Annul,
    Measure.Kind.DISMISS: Dismiss,
    Measure.Kind.UNDO: Undo,
}
