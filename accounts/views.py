from allauth.account import views as allauth
from allauth.account.adapter import get_adapter
from django.conf import settings
from django.db import IntegrityError
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.views import i18n
from django.views.decorators.http import require_POST

from accounts.decorators import viewer_of
from accounts.models import User


class SignupView(allauth.SignupView):
    def form_valid(self, form: Form) -> HttpResponse:
        try:
            return super().form_valid(form)
        except IntegrityError:  # two people chose the same name at the same moment
            form.add_error("username", get_adapter().validation_error("username_taken"))
            return self.render_to_response(self.get_context_data(form=form))


@require_POST
def set_language(request: HttpRequest) -> HttpResponse:
    player, language = viewer_of(request), request.POST.get("language")
    if player and language in dict(settings.LANGUAGES):
        User.objects.filter(pk=player.pk).update(language=language)
    return i18n.set_language(request)
