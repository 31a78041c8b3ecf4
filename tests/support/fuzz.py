import copy
import json

from hypothesis import strategies as st

from tests.support.duels import EXAMPLE

any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=4,
)
_words = st.sampled_from(["roll", "score", "joker", "chance", "ones", "1", "6", "7", "-1", "\0", "٣"])
move_like = st.lists(_words, max_size=6).map(" ".join)


def places_in(value, path=()):
    """The path to every part of a JSON value."""
    parts = value.items() if isinstance(value, dict) else enumerate(value[:6]) if isinstance(value, list) else ()
    for key, part in parts:
        yield (*path, key)
        yield from places_in(part, (*path, key))


def edited(path, value):
    """The example record's file, with one part replaced."""
    record = target = copy.deepcopy(EXAMPLE)
    for key in path[:-1]:
        target = target[key]
    target[path[-1]] = value
    return json.dumps(record).encode()
