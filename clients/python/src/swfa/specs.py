"""Turns the arguments of `learn` into a session's spec."""

import numbers
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any

from .alphabets import Alphabet, write_value
from .service import Json


def plain_word(alphabet: Json) -> Json:
    """Two of the alphabet's plainest symbols."""
    match alphabet["type"]:
        case "text":
            return "aa"
        case "finite":
            return alphabet["symbols"][:1] * 2
        case "integer":
            return [max(alphabet.get("min", 1), min(alphabet.get("max", 1), 1))] * 2
        case "word":
            return [plain_word(alphabet["of"])] * 2
    return [alphabet["max"]] * 2


def kind_of(value: Any, word: Json) -> str:
    if isinstance(value, bool) or type(value).__name__ in ("bool", "bool_"):
        return "dfa"
    if isinstance(value, list | tuple):
        return {len(word): "mealy", len(word) + 1: "moore"}.get(len(value), "transducer")
    return "swfa"


def new_spec(
    function: Callable[[Any], Any], alphabet: Alphabet, examples: Iterable[Any], options: Json
) -> Json:
    """What `options` leave open is told from one answer, which the session starts with."""
    spec = {
        "alphabet": alphabet.json,
        "examples": [{"word": alphabet.write(word)} for word in examples],
    } | options
    if isinstance(spec.get("weights"), str):
        spec["weights"] = {"type": spec["weights"]}
    if isinstance(spec.get("guards"), str):
        spec["guards"] = {"type": spec["guards"]}
    if "weights" in spec or alphabet.json["type"] in ("real", "vector"):
        return {"kind": "swfa"} | spec
    if spec.get("kind", "swfa") != "swfa":
        return spec

    spec["examples"] = spec["examples"] or [{"word": plain_word(alphabet.json)}]
    first = spec["examples"][0]
    value = function(alphabet.read(first["word"]))
    spec.setdefault("kind", kind_of(value, first["word"]))
    is_real = isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational)
    # Not as the example's value, which would stand even if it is wrong.
    answer = {"value": write_value(value, spec["kind"], is_real), "worker": "python"}
    spec["answers"] = [first | answer | {"at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")}]
    return spec | ({"weights": {"type": "real"}} if is_real else {})
