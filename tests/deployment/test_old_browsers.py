"""`make lint` refuses CSS and JavaScript that the oldest supported browsers lack."""

import re
import shutil
import subprocess

import pytest

from tests.support.server import ROOT, environment
from tests.support.services import program

INSTALLED = "node_modules/.package-lock.json"
CONFIGS = ["Makefile", "package.json", "*.config.mjs", "jsconfig*.json"]

TOO_NEW = {
    "light-dark.css": "a { color: light-dark(red, blue); }",
    "light-dark-in-a-variable.css": "a { --ink: light-dark(red, blue); }",
    "range.css": "@media (width < 30rem) { a { top: 0; } }",
    "nesting.css": "a { & b { top: 0; } }",
    "bare-nesting.css": "a { b { top: 0; } }",
    "nested-media.css": "a { @media (min-width: 30rem) { top: 0; } }",
    "color-mix.css": "a { color: color-mix(in srgb, red, blue); }",
    "relative-colour.css": "a { color: rgb(from red r g b / 50%); }",
    "balance.css": "a { text-wrap: balance; }",
    "alternative-text.css": 'a::after { content: "x" / ""; }',
    "starting-style.css": "@starting-style { a { top: 0; } }",
    "user-select.css": "a { user-select: none; } b { -webkit-user-select: none; }",
    "backdrop-filter.css": "a { backdrop-filter: blur(1px); }",
    "thick-underline.css": "a { text-decoration: underline 3px; }",
    "subgrid.css": "a { grid-template-columns: subgrid; }",
    "group-by.js": "Object.groupBy([1], String);",
    "with-resolvers.js": "Promise.withResolvers();",
    "from-async.js": "Array.fromAsync([]);",
    "to-sorted.js": "[1].toSorted();",
    "union.js": "new Set().union(new Set());",
    "lookbehind.js": '/(?<=a)b/.test("");',
    "static-block.js": "export class A { static {} }",
    "can-parse.js": 'URL.canParse("");',
    "idle.js": "requestIdleCallback(() => {});",
    "idle-in-any-if.js": "if (document.hidden) requestIdleCallback(() => {});",
    "any-signal.js": "AbortSignal.any([]);",
    "popover.js": "/** @param {HTMLElement} element */\nexport const show = (element) => element.showPopover();",
    "visibility.js": 'document.querySelector("a")?.checkVisibility();',
    "transition.js": "document.startViewTransition(() => {});",
    "unchecked-share.js": "navigator.share({});",
    "unchecked-activation.js": "navigator.userActivation.isActive;",
}
CLEAN = {
    "clean.css": """
        @import "other.css";
        @font-face { font-family: x; src: url("x.woff2") format("woff2"); unicode-range: U+0-FF; }
        a:has(b) { --x: ; container-type: inline-size; height: 1dvh; translate: 1px; rotate: 1deg; scale: 2; }
        @container (min-width: 30rem) { a { width: 1cqw; height: 1cqh; } }
        @media (forced-colors: active) { a { forced-color-adjust: none; } }
        @media (min-width: 30rem) { @supports (top: 0) { @keyframes x { from { top: 0; } } } }
        a { -webkit-line-clamp: 2; -webkit-tap-highlight-color: red; touch-action: none; cursor: grab; }
        a { accent-color: red; overscroll-behavior: contain; outline: 1px solid; }
        a { -webkit-user-select: none; user-select: none; text-decoration: underline; text-decoration-thickness: 3px; }
        a::after { content: "a / b" url(a/b.svg); }
        ::backdrop { background: rgb(0 0 0 / 50%); }
        a { text-wrap: balance; } /* stylelint-disable-line plugin/browser-compat -- only looks better */
    """,
    "clean.js": """
        export class A { static last = structuredClone([1]).at(-1); #own = Object.hasOwn({}, "a"); }
        document.querySelector("dialog")?.showModal();
        // eslint-disable-next-line no-restricted-properties -- checked
        if ("share" in navigator) await navigator.share({});
        const { userActivation } = /** @type {any} */ (navigator);
        export const mayPlay = userActivation?.hasBeenActive ?? true;
    """,
}


def make(folder, *args):
    env = environment(MAKEFLAGS="", NO_COLOR=1, LC_ALL="C")
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "timeout": 300}
    return subprocess.run([program("make"), *args], cwd=folder, env=env, **options)


def lint(folder, samples, *options):
    """Runs the project's commands and configs on a tree that has only these files."""
    program("npm")
    installed = make(ROOT, INSTALLED)
    assert installed.returncode == 0, installed.stdout
    (folder / "node_modules").symlink_to(ROOT / "node_modules")
    for path in (path for pattern in CONFIGS for path in ROOT.glob(pattern)):
        shutil.copy(path, folder)
    for name, text in samples.items():
        kind = name.split(".")[1]
        path = folder / "static" / kind / "deep" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\nexport {{}};" if kind == "js" else text)
    return make(folder, f"--old-file={INSTALLED}", *options, "lint-browsers")


@pytest.fixture(scope="module")
def complaints(tmp_path_factory):
    return lint(tmp_path_factory.mktemp("samples"), TOO_NEW, "--ignore-errors").stdout


@pytest.mark.parametrize("name", TOO_NEW)
def test_what_is_too_new_is_refused(complaints, name):
    assert f"/{name}" in complaints


def test_each_tool_fails_the_lint_and_none_for_a_slip_in_a_sample(complaints):
    assert len(re.findall(r"Error \d+ \(ignored\)", complaints)) == 3, complaints
    assert not re.search(r"CssSyntaxError|Parsing error|error TS1\d{3}:|\bwarning  ", complaints)


def test_what_they_all_have_passes_and_so_does_a_marked_exception(tmp_path):
    result = lint(tmp_path, CLEAN)
    assert result.returncode == 0, result.stdout


def test_that_check_is_part_of_the_lint():
    assert "stylelint" in make(ROOT, "--dry-run", "lint").stdout
