import re
from html.parser import HTMLParser

import pytest
from babel.messages.pofile import read_po
from django.conf import settings

from config.locale.catalogues import SOURCES
from config.management.commands.translations import find_messages

TEMPLATES = sorted((settings.ASSETS_DIR / "templates").rglob("*.html"))
SAME_IN_EVERY_LANGUAGE = {"Duelo"}


def blanks(text):
    return set(re.findall(r"%\(\w+\)[sd]|\{\w+\}", text))


@pytest.mark.parametrize("language", [code for code, _ in settings.LANGUAGES if code != "en"])
def test_every_text_is_translated_with_the_same_blanks(language):
    with (SOURCES / f"{language}.po").open("rb") as file:
        catalog = read_po(file)
    wanted = [message for message in find_messages() if message.id]
    assert len(wanted) == len(catalog), "run manage.py translations"
    for message in wanted:
        found = catalog.get(message.id, message.context)
        assert found, message.id
        assert not found.fuzzy, message.id
        source, forms = (message.id[1], found.string) if message.pluralizable else (message.id, [found.string])
        assert len(forms) == (catalog.num_plurals if message.pluralizable else 1), source
        for translated in forms:
            assert translated, source
            assert blanks(translated) == blanks(source), source


def bare_words(template):
    found = []

    class Reader(HTMLParser):
        def handle_data(self, data):
            found.append(data)

        def handle_starttag(self, tag, attributes):
            found.extend(
                value or "" for name, value in attributes if name in ("alt", "aria-label", "placeholder", "title")
            )

    marked = r"{% blocktranslate.*?{% endblocktranslate %}|{% block (\w+_class|socket) %}.*?{% endblock %}"
    marked += "|{% comment %}.*?{% endcomment %}|<style>.*?</style>|<script>.*?</script>"
    html = re.sub(r"<(/?){{.*?}}", r"<\1span", template)
    Reader().feed(re.sub(rf"{marked}|{{%.*?%}}|{{{{.*?}}}}|{{#.*?#}}", " ", html, flags=re.S))
    return set(re.findall(r"[^\W\d_]{2,}", " ".join(found))) - SAME_IN_EVERY_LANGUAGE


def test_no_template_has_words_that_are_not_marked_for_translation():
    assert bare_words('<p title="Hint">Hello {% translate "there" %}</p>') == {"Hint", "Hello"}
    assert {path.name: words for path in TEMPLATES if (words := bare_words(path.read_text()))} == {}
