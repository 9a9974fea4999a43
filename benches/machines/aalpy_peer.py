"""Learns one DOT file with AALpy, and prints what that took as JSON, or null if it took too long.

Arguments: the file, its kind, `kv` or `lsharp`, and `teacher` or `black-box`.
"""

import json
import signal
import sys
import time
from types import FrameType
from typing import Any

from aalpy import load_automaton_from_file
from aalpy.learning_algs import run_KV, run_Lsharp
from aalpy.oracles import RandomWpMethodEqOracle
from aalpy.SULs import AutomatonSUL
from aalpy.utils import bisimilar

PATIENCE_SECONDS = 60
SHORTEST_MEASURE_SECONDS = 0.3

path, kind, algorithm, mode = sys.argv[1:]
target = load_automaton_from_file(path, kind)
inputs = target.get_input_alphabet()


class CountedSystem(AutomatonSUL):  # type: ignore[misc]
    """Counts resets and inputs, but not those of a word that an earlier answer gave away."""

    def __init__(self) -> None:
        super().__init__(target)
        self.cost = 0
        self.tree: dict[str, Any] = {}
        self.word: list[str] = []

    def step(self, letter: str | None = None) -> Any:
        self.word += [] if letter is None else [letter]
        return super().step(letter)

    def post(self) -> None:
        node, is_new = self.tree, False
        for letter in self.word:
            is_new |= letter not in node
            node = node.setdefault(letter, {})
        self.cost += is_new * (1 + len(self.word))
        self.word = []


class Judge(RandomWpMethodEqOracle):  # type: ignore[misc]
    """Accepts a right hypothesis at once. Refutes a wrong one with a shortest word, or by tests."""

    def __init__(self, system: Any) -> None:
        super().__init__(inputs, system, expected_length=3, num_tests=sys.maxsize)
        self.seconds = 0.0

    def find_cex(self, hypothesis: Any) -> Any:
        started = time.process_time()
        word = bisimilar(hypothesis, target, return_cex=True)
        self.seconds += time.process_time() - started
        return word if word is None or mode == "teacher" else super().find_cex(hypothesis)


def learn(system: Any) -> float:
    """Returns the CPU seconds, less those of the verdicts."""
    judge, started = Judge(system), time.process_time()
    (run_KV if algorithm == "kv" else run_Lsharp)(inputs, system, judge, kind, print_level=0)
    return time.process_time() - started - judge.seconds


def give_up(number: int, frame: FrameType | None) -> None:
    print("null")
    sys.exit()


signal.signal(signal.SIGALRM, give_up)
signal.alarm(PATIENCE_SECONDS)
if mode == "teacher":
    times = [learn(AutomatonSUL(target))]
    while sum(times) < SHORTEST_MEASURE_SECONDS:
        times.append(learn(AutomatonSUL(target)))
    print(json.dumps(sum(times) / len(times)))
else:
    counted = CountedSystem()
    learn(counted)
    print(json.dumps(counted.cost))
