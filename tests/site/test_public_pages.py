import ast
import re
from importlib import import_module

import pytest
from django.apps import apps
from django.conf import settings as site_settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.core import checks

from accounts.notices import inbox, outbox
from accounts.notices.push import devices
from accounts.players import visitors
from config.operations import rotation
from lobby.moderation import measures
from lobby.services import challenges
from tests.support.pages import words
from tests.support.players import client_of
from tests.support.server import ROOT

PAGES = ["/privacy/", "/terms/", "/fair-play/", "/contact/"]
SPANISH = "#\xa0Política\n\nAquí el año pasado **no** hubo compañías: ¿qué más? «Ninguna» pagó 5 €.\n"


@pytest.fixture
def run_by_a_club(settings, db):
    settings.OPERATOR, settings.CONTACT = "Peña <b>O'Neil</b>", "hola@example.org"


@pytest.fixture
def folder(settings, db, tmp_path):
    settings.PAGES_DIR = tmp_path
    return tmp_path


def page_in(language, path="/privacy/"):
    return client_of(None).get(path, headers={"Accept-Language": language})


def warnings():
    return [each.msg for each in checks.run_checks() if "page" in each.msg or ".md" in each.msg]


def test_the_privacy_page_describes_every_model():
    source = (ROOT / "templates/public/privacy.html").read_text()
    named = [label for line in re.findall(r"\{# Models: (.*) #\}", source) for label in line.split()]
    assert sorted(named) == sorted(model._meta.label for model in apps.get_models()), (
        "Say on the privacy page what this model stores, who sees it and for how long. Then name it in a comment there."
    )


def cookies_set_in_python():
    for path in (path for top in ("config", "accounts", "duels", "lobby") for path in (ROOT / top).rglob("*.py")):
        source = path.read_text()
        for node in ast.walk(ast.parse(source)) if "_cookie(" in source else ():
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("set_cookie", "set_signed_cookie"):
                module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
                yield eval(ast.unparse(node.args[0]), vars(module))


def cookies_set_by_scripts():
    """Only `keepCookie` writes one. The two calls that pass a variable are looked up here."""
    variables = {"zone": "time_zone", "cookie": import_module("accounts.templatetags.styles")._COOKIE}
    for path in [*(ROOT / "static/js").rglob("*.js"), *(ROOT / "templates").rglob("*.html")]:
        source = path.read_text()
        assert path.name == "storage.js" or not re.search(r"document\.cookie\s*=[^=]|cookieStore", source), path
        for name in re.findall(r"(?<!function )keepCookie\(([`\"]?\w*)", source):
            yield name[1:] if name[0] in '`"' else variables[name]


def test_the_privacy_page_names_every_cookie_that_the_code_or_django_sets(db):
    of_django = [getattr(site_settings, f"{each}_COOKIE_NAME") for each in ("SESSION", "CSRF", "LANGUAGE")]
    expected = {*of_django, CookieStorage.cookie_name, *cookies_set_in_python(), *cookies_set_by_scripts()}
    assert set(re.findall(r'<code translate="no">(\w+)</code>', page_in("en").text)) == expected


def test_the_privacy_page_gives_the_times_that_the_jobs_keep_to(db):
    text = words(page_in("en"))
    assert f"on one device go after {visitors.KEPT_FOR.days} days" in text
    assert f"A challenge for {challenges.KEPT_FOR.days} days" in text
    assert f"A notice for {inbox.KEPT_FOR.days} days, and an unsent message for {outbox.KEPT_FOR.days}." in text
    assert f"stays for {devices.DEAD_REMEMBERED_FOR.days} days" in text
    assert f"A login lasts {site_settings.SESSION_COOKIE_AGE // 86400} days" in text
    assert "Duels are public." in text
    assert ("up to five weeks" in text, max(rotation.DAYS_UNTIL_DELETED.values())) == (True, 35)


@pytest.mark.parametrize("path", [*PAGES, "/accounts/password/reset/", "/accounts/password/reset/done/"])
def test_the_page_names_the_operator_as_text_and_links_their_address(run_by_a_club, path):
    page = page_in("es", path)
    assert "Este sitio lo administra Peña &lt;b&gt;O&#x27;Neil&lt;/b&gt;." in page.text
    assert '<a href="mailto:hola@example.org">' in page.text


def test_the_forgotten_password_page_names_the_contact_on_a_site_without_mail_too(settings, run_by_a_club):
    settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
    assert "hola@example.org" in words(page_in("en", "/accounts/password/reset/"))


def test_without_a_contact_the_page_says_so(db):
    assert "The site gives no contact address." in words(page_in("en", "/contact/"))


def test_a_banned_player_can_read_them_all(mod, ana):
    client = client_of(ana)
    measures.shut_out(mod, "No", ana)
    assert all(f'href="{path}"' in client.get("/").text for path in PAGES)
    assert {client.get(path).status_code for path in PAGES} == {200}


def test_sign_up_links_to_them_and_states_the_age_with_no_further_field(settings, db):
    settings.MINIMUM_AGE = 16
    page = page_in("en", "/accounts/signup/")
    form = re.search(r'<form method="post" action="/accounts/signup/">.*?</form>', page.text, re.DOTALL)[0]
    assert all(f'href="{path}"' in form for path in PAGES)
    assert "You must be 16 or older." in form
    assert set(re.findall(r'<input[^>]* name="(\w+)"', form)) == {
        "csrfmiddlewaretoken",
        "username",
        "password1",
        "email",
    }


@pytest.mark.parametrize("name", ["privacy", "terms", "fair-play", "contact"])
def test_the_operators_file_replaces_the_text_of_its_page_in_its_language(folder, run_by_a_club, name):
    (folder / f"{name}.es.md").write_text("Lo *nuestro*")
    (folder / f"{name}.en.md").write_text("Our *own*")
    spanish, english = page_in("es", f"/{name}/"), page_in("en", f"/{name}/")
    assert ("Lo <em>nuestro</em>" in spanish.text, "Our <em>own</em>" in english.text) == (True, True)
    assert ("hola@example.org" in english.text, english.text.count("<h2>"), warnings()) == (True, 0, [])


def test_a_file_in_one_language_is_shown_in_both_and_a_change_needs_no_restart(folder):
    for text in ("Primero", "Segundo"):
        (folder / "privacy.es.md").write_text(text)
        assert f'<div lang="es"><p>{text}</p>' in page_in("en").text
    (folder / "privacy.md").write_text("For both")
    assert ("For both" in page_in("en").text, "Segundo" in page_in("es").text) == (True, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_reads_the_same_however_an_editor_saved_it(folder, encoding, newline):
    (folder / "privacy.md").write_text(SPANISH, encoding, newline=newline)
    page = page_in("es").text
    assert "<p>Aquí el año pasado <strong>no</strong> hubo compañías: ¿qué más? «Ninguna» pagó 5 €.</p>" in page
    assert re.findall("<h1>(.*?)</h1>", page) == ["Política"]


def test_markup_and_template_tags_in_a_file_stay_text(folder):
    (folder / "privacy.md").write_text("<script>1</script> {{ request }} [x](javascript:alert(1))")
    page = page_in("en").text
    assert "&lt;script&gt;1&lt;/script&gt; {{ request }} [x](javascript:alert(1))" in page


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("privacy.md", b"x" * 200_001, "over the limit of 200 kB"),
        ("privacy.md", b" \n", "it is empty"),
        ("privacy.md", b"PK\x03\x04\x14\x00\x81\x00\x00\x8d\xff", "not text"),
        ("privacy.md.txt", b"Ours", "no page has that name"),
    ],
    ids=["long", "empty", "binary", "misnamed"],
)
def test_a_file_that_cannot_be_shown_is_named_with_the_cause_and_the_page_still_opens(folder, name, content, cause):
    (folder / name).write_bytes(content)
    (warning,) = warnings()
    assert (name in warning, cause in warning) == (True, True)
    assert "Duels are public." in page_in("en").text


def test_a_misspelt_folder_is_named(settings, folder):
    settings.PAGES_DIR = folder / "pagse"
    assert warnings() == [f"Cannot read the folder of your own pages, {folder}/pagse: No such file or directory."]
