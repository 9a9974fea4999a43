"""Learns the machine in `dot` with AALpy's `kv`, `lsharp` or `lstar`. With a teacher it prints
the CPU seconds, and as a black box the cost."""

import sys
import time
from tempfile import NamedTemporaryFile
from typing import Any

from aalpy import load_automaton_from_file
from aalpy.learning_algs import run_KV, run_Lsharp, run_Lstar
from aalpy.oracles import RandomWpMethodEqOracle
from aalpy.SULs import AutomatonSUL
from aalpy.utils import bisimilar
from timing import least, request

given = request()
with NamedTemporaryFile("w", suffix=".dot") as file:
    print(given["dot"], file=file, flush=True)
    target = load_automaton_from_file(file.name, given["kind"])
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
        started = time.thread_time()
        word = bisimilar(hypothesis, target, return_cex=True)
        self.seconds += time.thread_time() - started
        return word if word is None or given["has_teacher"] else super().find_cex(hypothesis)


def learn(system: Any) -> float:
    """Returns the CPU seconds, less those of the verdicts."""
    judge, started = Judge(system), time.thread_time()
    run = {"kv": run_KV, "lsharp": run_Lsharp, "lstar": run_Lstar}[given["algorithm"]]
    run(inputs, system, judge, given["kind"], print_level=0)
    return time.thread_time() - started - judge.seconds


if given["has_teacher"]:
    print(least(lambda: learn(AutomatonSUL(target))))
else:
    counted = CountedSystem()
    learn(counted)
    print(counted.cost)
