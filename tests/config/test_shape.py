"""The rules of docs/architecture.md that import-linter cannot see."""

import ast
import re

import pytest
from django.apps import apps
from django.db import models
from django.test.utils import isolate_apps
from django.urls import URLResolver, get_resolver

from accounts.features import Slot, declared, wired_apps
from accounts.models import User
from accounts.player_data import PlayerData
from tests.support.server import ROOT

LAYERS = ["accounts", "duels", "lobby", "config"]
FOLDERS = {"accounts": ["accounts", "account", "mfa", "allauth"], "config": ["moderation", "admin"]}


def modules_of(layer):
    return [path for path in (ROOT / layer).rglob("*.py") if not {"migrations", "aliases"} & set(path.parts)]


def templates_of(layer):
    """By name. Those of the site's frame, at the top and in `parts`, are no app's."""
    top = ROOT / "templates"
    found = {
        str(path.relative_to(top)): path for name in FOLDERS.get(layer, [layer]) for path in top.glob(f"{name}/**/*.*")
    }
    for folder in (ROOT / layer).rglob("templates"):
        found |= {str(path.relative_to(folder)): path for path in folder.rglob("*.*")}
    return found


def routes(resolver=None):
    """Each route's name, with the package of its view."""
    for entry in (resolver or get_resolver()).url_patterns:
        if not isinstance(entry, URLResolver):
            yield entry.name, entry.lookup_str.split(".")[0]
        elif entry.namespace:
            yield from ((f"{entry.namespace}:{name}", "config") for name, _ in routes(entry))
        else:
            yield from routes(entry)


def names_of(layer):
    tags = {path.stem for path in modules_of(layer) if path.parent.name == "templatetags"} - {"__init__"}
    return {name for name, package in routes() if package == layer} | templates_of(layer).keys() | tags


def named_in_code(code):
    """Every string, but for texts to translate and the keys of a dictionary, a context or a query."""
    nodes = list(ast.walk(ast.parse(code)))
    calls = [
        node for node in nodes if isinstance(node, ast.Call) and re.fullmatch(r"_|.*\.get", ast.unparse(node.func))
    ]
    words = {key for node in nodes if isinstance(node, ast.Dict) for key in node.keys}.union(*(c.args for c in calls))
    return {node.value for node in nodes if isinstance(node, ast.Constant) and node not in words}


def named_in_template(text):
    """What it links to, extends, includes and loads, and so for the parts that it includes."""
    names = set(re.findall(r"""{%\s*(?:url|include|extends)\s+["']([^"']+)""", text))
    names.update(*(found.split() for found in re.findall(r"{%\s*load (.*?)%}", text)))
    parts = [ROOT / "templates" / name for name in names if name.startswith("parts/")]
    return names.union(*(named_in_template(part.read_text()) for part in parts))


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_an_app_names_no_route_template_or_tag_of_a_higher_one(layer):
    higher = set().union(*map(names_of, LAYERS[LAYERS.index(layer) + 1 :])) - {None}
    named = {path: named_in_code(path.read_text()) for path in modules_of(layer)}
    named |= {path: named_in_template(path.read_text()) for path in templates_of(layer).values()}
    assert {str(path): names & higher for path, names in named.items() if names & higher} == {}


def test_that_check_sees_each_way_of_naming():
    template = """{% load lobby_buttons %}{% include "lobby/bots.html" %}{% include "parts/brand.html" %}"""
    assert named_in_template(template) & names_of("lobby") == {"lobby_buttons", "lobby/bots.html", "lobby"}
    assert named_in_code('redirect("admin:index")') & names_of("config") == {"admin:index"}


def test_every_slot_that_is_filled_exists():
    everything = "".join(path.read_text() for layer in LAYERS for path in templates_of(layer).values())
    everything += "".join(path.read_text() for path in ROOT.glob("templates/parts/*"))
    assert {each.name for each in declared(Slot)} <= set(re.findall(r'{% slot "(.*?)" %}', everything))


def unaccounted_for(some_models):
    known = {each.model for each in declared(PlayerData) if each.export or each.erase or each.neither_because}
    about_players = [
        model for model in some_models if any(f.related_model is User for f in model._meta.get_fields() if f.concrete)
    ]
    return [model.__name__ for model in about_players if model not in known]


def test_every_model_that_refers_to_a_player_is_exported_or_erased_or_says_why_not():
    assert unaccounted_for(apps.get_models()) == [], "add a PlayerData to its app's wiring.py"


@isolate_apps("lobby")
def test_that_check_sees_a_forgotten_model():
    fields = {"player": models.ForeignKey(User, models.CASCADE, related_name="+"), "__module__": "lobby.models"}
    assert unaccounted_for([type("Forgotten", (models.Model,), fields)]) == ["Forgotten"]


def test_every_app_of_the_project_has_its_wiring():
    ours = [app for app in apps.get_app_configs() if app.name.split(".")[0] in LAYERS]
    assert wired_apps() == ours[::-1]


def test_the_map_of_modules_is_the_tree():
    listed = set(re.findall(r"^\| `([\w/]+(?:\.py|/))` \|", (ROOT / "docs/architecture.md").read_text(), re.M))
    paths = [path for layer in LAYERS for path in modules_of(layer) if path.stem not in ("__init__", "wiring", "urls")]
    present = {str(path.relative_to(ROOT)) for path in paths if "Only released names" not in path.read_text()}
    folders = tuple(each for each in listed if each.endswith("/"))
    assert {each for each in present - listed if not each.startswith(folders)} == set()
    assert {each for each in listed if not (ROOT / each).exists()} == set()


def test_no_test_sleeps():
    """Only what polls for a condition may, and the scripted players who think between moves."""
    may = {
        "support/services.py",
        "support/scripted.py",
        "browser/visitor.py",
        "benchmarks/load.py",
        "benchmarks/sharing.py",
    }
    tests = {str(path.relative_to(ROOT / "tests")): path.read_text() for path in (ROOT / "tests").rglob("*.py")}
    assert {name for name, code in tests.items() if re.search(r"\b(sleep|wait_for_timeout)\(", code)} <= may
