"""`make bench-solver`: the whole table against the peer's, each in a process of its own, in turn."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from duels.rules.record import read_record
from duels.solver.build import build
from duels.solver.review import review

RUNS = 5
OURS = "from duels.solver.build import build; build()"
PEER = "import yatzy_solver as peer; peer.Solver.build(peer.Variant('american+no-bonus'))"


def cost(code):
    """CPU seconds and peak megabytes of the whole process."""
    process = subprocess.Popen([sys.executable, "-c", code])
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, code
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def review_ms():
    table = build()
    record = read_record(Path("tests/data/example-record.json").read_bytes())
    times = []
    for _ in range(50):
        start = time.perf_counter()
        review(table, record)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def main():
    ours, peer = zip(*((cost(OURS), cost(PEER)) for _ in range(RUNS)), strict=True)
    our_cpu, peer_cpu = (statistics.median(cpu for cpu, _ in runs) for runs in (ours, peer))
    print(f"whole table, with jokers: {our_cpu:.2f} s CPU, {max(memory for _, memory in ours):.0f} MB (target: 120 MB)")
    print(f"yatzy-solver, without:    {peer_cpu:.2f} s CPU")
    print(f"ratio of the medians:     {our_cpu / peer_cpu:.2f} (target: under 1)")
    print(f"review of a duel:         {review_ms():.1f} ms (target: 30 ms)")


if __name__ == "__main__":
    main()
