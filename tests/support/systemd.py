"""systemd's own reading of a settings file. It has no command for that, so this calls the function in its library."""

import ctypes
import os
from itertools import takewhile
from pathlib import Path

import pytest

_PLACES = [f"/usr/lib/{os.uname().machine}-linux-gnu/systemd", "/usr/lib64/systemd", "/usr/lib/systemd"]


def read_by_systemd(path):
    libraries = [each for place in _PLACES for each in Path(place).glob("libsystemd-shared-*.so")]
    if not libraries:
        pytest.skip("NOT RUN: systemd is not installed")
    lines = ctypes.POINTER(ctypes.c_char_p)()
    assert ctypes.CDLL(libraries[0]).load_env_file(None, os.fsencode(path), ctypes.byref(lines)) >= 0
    return dict(line.decode().split("=", 1) for line in takewhile(bool, lines or []))
