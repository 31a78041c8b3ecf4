import json
import re

from tests.support.duels import EXAMPLE_PATH
from tests.support.server import manage


def test_the_cards_are_printed():
    done = manage("replay", EXAMPLE_PATH)
    assert done.returncode == 0
    assert re.search(r"yatzy +\*50 +\*50\n.*\ntotal +328 +300", done.stdout)


def test_good_records_are_reported_beside_bad_ones(tmp_path):
    bad = tmp_path / "bad.json"
    bad.write_text(EXAMPLE_PATH.read_text().replace("uno", "\\u001b[2J").replace("328", "1"))
    done = manage("replay", bad, tmp_path / "missing.json", tmp_path, EXAMPLE_PATH, "--json")
    assert json.loads(done.stdout) == {"seats": [{"player": "uno", "total": 328}, {"player": "dos", "total": 300}]}
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 3)
    assert "seat 1" in done.stderr
    assert "\x1b" not in done.stderr
