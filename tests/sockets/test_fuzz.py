"""Whatever comes up the socket, the answer is an error or the state, and the duel stays sound."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from config.operations.audit import findings
from tests.support.duels import table
from tests.support.fuzz import any_json, move_like
from tests.support.players import make_player
from tests.support.sockets import at_table, session_of

messages = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["move", "move", "react"]) | any_json,
        "move": st.just("roll") | move_like | any_json,
        "seen": st.integers(0, 3) | any_json,
        "reaction": st.just("nice") | any_json,
    }
)
frames = st.lists((messages | any_json).map(json.dumps) | st.text() | st.binary(min_size=1), min_size=5, max_size=15)


@pytest.mark.slow
def test_no_frames_harm_the_socket_or_the_duel(site):
    @settings(max_examples=40)
    @given(frames)
    @example(
        [
            '{"type": "move", "move": "roll", "seen": 1%s}' % ("0" * 900),
            '{"type": "move", "move": "\\ud800", "seen": 0}',
        ]
    )
    def send(texts):
        player = make_player()
        with at_table(site, table(player), session=session_of(player)) as socket:
            for text in texts:
                socket.connection.send(text)
            socket.drain()
        assert all(frame["message"] for frame in socket.frames if frame["type"] == "error")

    send()
    assert list(findings(lambda *_: None)) == []
