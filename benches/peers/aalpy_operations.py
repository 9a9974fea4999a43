"""The CPU seconds of one of AALpy's operations, on the Mealy machine in `dot`."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from aalpy import load_automaton_from_file, save_automaton_to_file
from aalpy.utils import bisimilar
from timing import cpu_seconds, request


def read() -> Any:
    return load_automaton_from_file(path, "mealy")


def evaluate() -> object:
    return [machine.execute_sequence(machine.initial_state, word) for word in given["words"]]


given = request()
with TemporaryDirectory() as folder:
    path = Path(folder, "machine.dot")
    path.write_text(given["dot"])
    machine, twin = read(), read()
    jobs: dict[str, Callable[[], object]] = {
        "read": read,
        "write": lambda: save_automaton_to_file(machine, f"{folder}/copy"),
        "evaluate": evaluate,
        "minimize": machine.minimize,
        "compare": lambda: bisimilar(machine, twin),
    }
    seconds = cpu_seconds(jobs[given["job"]])
print(seconds)
