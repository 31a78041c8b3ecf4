"""Joins a stylesheet or a module with all that it imports, so that a page needs one request for each.

It runs inside `collectstatic`, on a server that has no Node. Under `runserver` the browser follows the imports itself.
It knows only the forms of `import` and `export` that the site uses, and refuses any other.
"""

import posixpath
import re
from collections.abc import Callable

Read = Callable[[str], str]

_CSS_IMPORT = re.compile(r'^@import "(\./[^"]+)"; *$', re.M)
_JS_IMPORT = re.compile(r'^import (?:(?:\* as (\w+)|(\{(?:\s*\w+,)*\s*\w*\s*\})) from )?"(\.[^"]+)";', re.M)
_JS_EXPORT = re.compile(r"^export (?=(?:const|class|(?:async )?function) (\w+))", re.M)
_JS_COMMENT = re.compile(r"^ *(?://.*|/\*\*(?:[^*]|\*(?!/))*\*/)\n", re.M)


def stylesheet(name: str, read: Read) -> str:
    """An imported file's `url()` is left as it is, so one that has any must be in the same folder."""
    own = re.sub(r"/\*.*?\*/", "", read(name), flags=re.S)
    joined = _CSS_IMPORT.sub(lambda found: stylesheet(_beside(name, found[1]), read), own)
    if unknown := re.search(r"@import.*", joined):
        raise ValueError(f"{name} cannot be bundled, because of: {unknown[0]}")
    return joined


def module(name: str, read: Read) -> str:
    """Each module becomes a block that runs once, after those that it imports."""
    blocks: dict[str, str] = {}
    exports: dict[str, list[str]] = {}

    def add(path: str, importers: tuple[str, ...]) -> None:
        if path in importers:
            raise ValueError(f"{path} imports itself, through {importers[-1]}.")
        if path in blocks:
            return

        def link(found: re.Match[str]) -> str:
            add(imported := _beside(path, found[3]), (*importers, path))
            if missing := set(re.findall(r"\w+", found[2] or "")) - set(exports[imported]):
                raise ValueError(f"{path} cannot be bundled: {imported} has no `export` before {min(missing)}.")
            names = found[1] or found[2]
            return f'const {names} = $modules["{imported}"];' if names else ""

        code = _JS_IMPORT.sub(link, _JS_COMMENT.sub("", read(path)))
        exports[path], code = _JS_EXPORT.findall(code), _JS_EXPORT.sub("", code)
        if unknown := re.search(r"^(?:import|export)\b.*", code, re.M):
            raise ValueError(f"{path} cannot be bundled, because of: {unknown[0]}")
        blocks[path] = f'{{\n{code}$modules["{path}"] = {{ {", ".join(exports[path])} }};\n}}\n'

    add(name, ())
    return "const $modules = {};\n" + "".join(blocks.values())


def _beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
