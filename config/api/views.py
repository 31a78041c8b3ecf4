"""The page that shows the OpenAPI document. All that it says about a route comes from that document."""

import json
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

from config.api.root import api

Schema = dict[str, Any]

_MARKDOWN = MarkdownIt("zero").enable(["backticks", "link"])


class Value(NamedTuple):
    """A parameter, a key of an object, or an answer."""

    name: str
    type: SafeString
    description: SafeString
    is_optional: bool = False


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    document, sections = api.document, dict[str, list[Schema]]()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            sections.setdefault(operation["tags"][0], []).append(_route(method, path, operation))
    text = json.dumps(document)  # A query string's model is among the schemas too, but nothing refers to it.
    shapes = {name: each for name, each in document["components"]["schemas"].items() if f'/{name}"' in text}
    context = {
        "about": _text(document["info"]),
        "sections": sections,
        "shapes": [(name, _text(each), _keys(each)) for name, each in shapes.items() if "properties" in each],
        "bot": (settings.ASSETS_DIR / "docs/programming/bot.py").read_text(),
    }
    return render(request, "api/docs.html", context)


def _route(method: str, path: str, operation: Schema) -> Schema:
    sent = [
        Value(each["name"], _type(each["schema"]), _text(each), not each["required"])
        for each in operation["parameters"]
    ]
    if body := operation.get("requestBody"):
        sent.append(Value("JSON", _type(_schema_of(body)), _text(body)))
    answers = [
        Value(str(status), _type(_schema_of(each)), _text(each)) for status, each in operation["responses"].items()
    ]
    return operation | {
        "method": method.upper(),
        "path": path,
        "text": _text(operation),
        "sent": sent,
        "answers": answers,
    }


def _schema_of(message: Schema) -> Schema:
    (content,) = message["content"].values()
    return dict(content["schema"])


def _keys(shape: Schema) -> list[Value]:
    required = shape.get("required", ())
    return [Value(name, _type(each), _text(each), name not in required) for name, each in shape["properties"].items()]


def _text(part: Schema) -> SafeString:
    return SafeString(_MARKDOWN.renderInline(part.get("description", "")))


def _type(schema: Schema) -> SafeString:
    return SafeString(_MARKDOWN.renderInline(_in_words(schema)))


def _in_words(schema: Schema) -> str:
    """The type in Markdown, with a link to each object."""
    match schema:
        case {"$ref": reference}:
            name = reference.rpartition("/")[2]
            target = api.document["components"]["schemas"][name]
            return f"[{name}](#{name})" if "properties" in target else _in_words(target)
        case {"anyOf": choices} | {"oneOf": choices}:
            return " or ".join(map(_in_words, choices))
        case {"enum": values}:
            return ", ".join(f"`{json.dumps(each)}`" for each in values)
        case {"const": value}:
            return f"`{json.dumps(value)}`"
        case {"items": item}:
            return f"list of {_in_words(item)}"
        case {"minimum": least, "maximum": most}:
            return f"{schema['type']} from {least} to {most}"
    return str(schema.get("format") or schema["type"])
