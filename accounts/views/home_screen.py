"""What a phone needs to put the site on its home screen, and the service worker."""

import hashlib
import json
from base64 import b64encode

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.players.sanctions import open_to_sanctioned
from config.web.http import home

FELT = "#0d3526"


@open_to_sanctioned
@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"img/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    about = {
        "name": "Duelo",
        "description": _("The Yatzy duel: two players get the same dice, and the better card wins."),
        "start_url": home(),
        "display": "standalone",
        "background_color": FELT,
        "theme_color": FELT,
        "icons": icons,
    }
    return JsonResponse(about, content_type="application/manifest+json")


@open_to_sanctioned
@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served at the root, since a worker controls only paths below its own. Browsers reinstall it when it changes."""
    language = _language_asked(request)
    version = hashlib.sha256(_offline_page(language).encode()).hexdigest()[:12]
    about = {"offlinePage": f"{reverse('offline')}?language={language}&v={version}", "icon": static("img/icon-192.png")}
    script = f"self.duelo = {json.dumps(about)};\nimportScripts({json.dumps(static('js/worker.js'))});\n"
    return HttpResponse(script, "text/javascript", headers={"Cache-Control": "no-cache"})


@open_to_sanctioned
@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    """The page that the service worker caches. It needs no other file, and is the same for everybody."""
    page = _offline_page(_language_asked(request))
    request.META["inline_style"], request.META["inline_script"] = _hash_of("style", page), _hash_of("script", page)
    return HttpResponse(page)


def _offline_page(language: str) -> str:
    """Renders the page as the answer to a GET, since the service worker shows it for no other method."""
    return render_to_string("offline.html", {"languages": [language], "method": "GET"})


def _hash_of(element: str, page: str) -> str:
    """How the content security policy names the page's inline style or script."""
    content = page.partition(f"<{element}>")[2].partition(f"</{element}>")[0]
    return f"'sha256-{b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"


def _language_asked(request: HttpRequest) -> str:
    asked = request.GET.get("language", "")
    return asked if asked in dict(settings.LANGUAGES) else request.LANGUAGE_CODE
