import re

import pytest

from config.setup import bundles
from tests.support.server import ROOT


def test_a_stylesheet_takes_in_its_imports_in_order():
    files = {
        "a.css": '/* Why */\n@import "./in/b.css";\na {}',
        "in/b.css": '@import "./c.css";\nb {}',
        "in/c.css": "c {}",
    }
    assert bundles.stylesheet("a.css", files.get).split() == ["c", "{}", "b", "{}", "a", "{}"]


def test_each_module_runs_once_after_those_that_it_imports():
    files = {
        "a.js": 'import "./in/b.js";\nimport * as c from "./c.js"; // why\nrun("a");\n',
        "in/b.js": 'import {\n  one,\n  Two,\n} from "../c.js";\nrun("b");\n',
        "c.js": '/** run("no") */\nexport const one = run("c");\nexport class Two {}\nexport async function go() {}\n',
    }
    code = bundles.module("a.js", files.get)
    assert re.findall(r'run\("(\w+)"\)', code) == ["c", "b", "a"]
    assert '$modules["c.js"] = { one, Two, go };' in code


@pytest.mark.parametrize(
    "code",
    [
        "export let changing = 1;",
        "export default 1;",
        "export { one };",
        'import { one as other } from "./b.js";',
        'import one from "./b.js";',
        'import "./a.js";',
        'import { unheard_of } from "./b.js";',
    ],
)
def test_a_form_that_a_bundle_would_get_wrong_is_refused(code):
    with pytest.raises(ValueError, match=r"a\.js"):
        bundles.module("a.js", {"a.js": code, "b.js": ""}.get)


def test_so_is_an_import_that_would_stay_in_a_stylesheet():
    with pytest.raises(ValueError, match="@import url"):
        bundles.stylesheet("a.css", {"a.css": "@import url(b.css);"}.get)


def test_no_stylesheet_in_a_folder_of_its_own_has_a_url():
    assert [path.name for path in ROOT.glob("static/css/*/**/*.css") if "url(" in path.read_text()] == []
