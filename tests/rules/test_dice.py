import hmac

import pytest

from duels.rules.dice import commitment_of, deal


@pytest.mark.parametrize(
    ("round_number", "roll", "faces"),
    [(1, 1, (1, 1, 5, 2, 5)), (1, 2, (3, 2, 6, 5, 4)), (4, 3, (2, 2, 3, 1, 2)), (13, 3, (3, 6, 5, 1, 6))],
)
def test_what_a_seed_of_zeros_deals(round_number, roll, faces):
    assert deal(bytes(32), round_number, roll) == faces


def test_the_commitment_of_a_seed_of_zeros():
    assert commitment_of(bytes(32)).startswith("66687aadf862bd77")


def test_dealing_goes_on_to_the_next_block_when_the_bytes_run_out(monkeypatch):
    blocks = {b"2:3:0": bytes([0, 251, *[252] * 30]), b"2:3:1": bytes([255, 1, 2, 3, *[4] * 28])}
    monkeypatch.setattr(hmac, "digest", lambda key, message, name: blocks[message])
    assert deal(bytes(32), 2, 3) == (1, 6, 2, 3, 4)
