"""A stored machine as the teacher of AALpy's learners. Needs AALpy.

>>> sul, oracle = swfa.aalpy.teacher(model)
>>> run_Lstar(oracle.alphabet, sul, oracle, model.kind)
"""

from typing import Any

from aalpy.base import SUL, Oracle

from .model import Model
from .service import Json


class StoredSUL(SUL):  # type: ignore[misc]
    """A whole query is one request, and so is each single step."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model
        self.inputs: list[Any] = []

    def pre(self) -> None:
        self.inputs = []

    def post(self) -> None:
        pass

    def step(self, letter: Any) -> Any:
        if letter is not None:
            self.inputs.append(letter)
        value = self.model(self.inputs)
        return value if self.model.kind == "dfa" else (value or [None])[-1]

    def query(self, word: tuple[Any, ...]) -> list[Any]:
        if not word:
            return list(super().query(word))
        self.num_queries += 1
        self.num_steps += len(word)
        if self.model.kind == "dfa":
            return self.model.values(word[: length + 1] for length in range(len(word)))
        return list(self.model(word)[-len(word) :])


class StoredOracle(Oracle):  # type: ignore[misc]
    """Exact: it gives a shortest counterexample."""

    def __init__(self, sul: StoredSUL) -> None:
        super().__init__(sul.model.alphabet.read(sul.model.json["alphabet"]["symbols"]), sul)
        self.model = sul.model

    def find_cex(self, hypothesis: Any) -> tuple[Any, ...] | None:
        word = self.model.difference(self._written(hypothesis))
        return None if word is None else tuple(word)

    def _written(self, hypothesis: Any) -> Json:
        kind, states = self.model.kind, hypothesis.states
        number = {id(state): place for place, state in enumerate(states)}

        def transition(state: Any, letter: Any) -> Json:
            ends = {"from": number[id(state)], "to": number[id(state.transitions[letter])]}
            if kind == "mealy":
                return ends | {"input": str(letter), "output": str(state.output_fun[letter])}
            return ends | {"symbols": [str(letter)]}

        written = {
            "kind": kind,
            "alphabet": self.model.json["alphabet"],
            "initial": number[id(hypothesis.initial_state)],
            "transitions": [
                transition(state, letter) for state in states for letter in self.alphabet
            ],
        }
        if kind == "dfa":
            return written | {"accepting": [bool(state.is_accepting) for state in states]}
        if kind == "moore":
            return written | {"outputs": [str(state.output) for state in states]}
        return written | {"states": len(states)}


def teacher(model: Model) -> tuple[StoredSUL, StoredOracle]:
    """The system under learning and the equivalence oracle that AALpy's learners take."""
    if model.kind not in ("dfa", "mealy", "moore") or model.json["alphabet"]["type"] != "finite":
        raise ValueError("AALpy learns a DFA or a Mealy or Moore machine over a finite alphabet")
    sul = StoredSUL(model)
    return sul, StoredOracle(sul)
