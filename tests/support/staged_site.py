"""`manage.py` on a stage: it knows only push services on loopback, and its clock is ahead by CLOCK_FILE's seconds."""

import os
import sys
import threading
import time
from pathlib import Path

import time_machine

from config.cli import main

STAGED = {"command": [sys.executable, "-m", __name__], "PYTHONPATH": Path(__file__).parent.parent.parent}


def _follow(file, traveller):
    ahead = 0.0
    while not threading.Event().wait(0.02):
        if (wanted := float(file.read_text())) != ahead:
            traveller.move_to(time.time() + wanted - ahead)
            ahead = wanted


if __name__ == "__main__":
    from config import settings

    settings.PUSH_SERVICES = r"http://127\.0\.0\.1:\d+"
    if clock_file := os.environ.get("CLOCK_FILE"):
        traveller = time_machine.travel(time.time()).start()
        threading.Thread(target=_follow, args=(Path(clock_file), traveller), daemon=True).start()
    main()
