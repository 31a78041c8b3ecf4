from django.utils.translation import gettext_lazy as _

from duels.kinds import AgainstABot


class _Coached(AgainstABot):
    label = _("Practice")
    is_practice = True


COACHED = _Coached("coached", is_listed=False, is_rated=False, is_counted=False, public_name="practice")
