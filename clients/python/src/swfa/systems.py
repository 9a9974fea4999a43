"""Systems that take one input at a time, as AALpy's `SUL` does. AALpy itself is not needed."""

from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class System(Protocol):
    def pre(self) -> None: ...

    def step(self, letter: Any) -> Any: ...

    def post(self) -> None: ...


def kind_of_system(system: System) -> str:
    """A system that wraps one of AALpy's automata shows its kind. Any other is a Mealy machine."""
    return {"Dfa": "dfa", "MooreMachine": "moore"}.get(
        type(getattr(system, "automaton", None)).__name__, "mealy"
    )


def as_function(black_box: Callable[[Any], Any] | System, kind: str) -> Callable[[Any], Any]:
    if not isinstance(black_box, System):
        return black_box

    def outputs(word: Any) -> list[Any]:
        black_box.pre()
        try:
            return [black_box.step(letter) for letter in word]
        finally:
            black_box.post()

    # A step on None gives the output of the initial state, and only right after a reset.
    initial = outputs([None]) if kind == "moore" else []

    def value(word: Any) -> Any:
        if kind == "moore":
            return initial + outputs(word)
        if kind == "transducer":
            return [output for step in outputs(word) for output in step]
        return outputs(word) if kind == "mealy" else outputs(word or [None])[-1]

    return value
