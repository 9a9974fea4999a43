"""What the peers share. Each reads JSON from the file in its argument, and prints JSON."""

import json
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

SHORTEST_MEASURE_SECONDS = 0.3


def give_up(number: int, frame: FrameType | None) -> None:
    print("null")
    sys.exit()


def request() -> Any:
    """From now on the script has the seconds of its second argument, and then prints null."""
    sys.set_int_max_str_digits(0)
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(int(sys.argv[2]))
    return json.loads(Path(sys.argv[1]).read_text())


def least(measure: Callable[[], float]) -> float:
    """Quick jobs are timed in groups, since the clock may be coarser than they are."""
    means: list[float] = []
    started = time.monotonic()
    while time.monotonic() < started + SHORTEST_MEASURE_SECONDS:
        times = [measure()]
        while sum(times) < SHORTEST_MEASURE_SECONDS / 10:
            times.append(measure())
        means.append(sum(times) / len(times))
    return min(means)


def cpu_seconds(job: Callable[[], object]) -> float:
    def measure() -> float:
        started = time.thread_time()
        job()
        return time.thread_time() - started

    return least(measure)
