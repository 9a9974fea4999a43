"""Alphabets, and words and values in their two forms: Python's and the service's."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

Json = Any


@dataclass(frozen=True)
class Reals:
    """The floats from `min` to `max`."""

    min: float
    max: float


@dataclass(frozen=True)
class Vectors:
    """Lists of floats, each channel from its `min` to its `max`."""

    min: Sequence[float]
    max: Sequence[float]


AlphabetLike = type[str] | type[int] | range | Reals | Vectors | Mapping[str, Json] | Iterable[Any]


class Alphabet:
    """The service's alphabet, with the Python object that each name stands for."""

    def __init__(self, given: AlphabetLike) -> None:
        self.objects: dict[str, Any] = {}
        self.json: Json
        if given is str or given is int:
            self.json = {"type": "text" if given is str else "integer"}
        elif isinstance(given, range) and given.step == 1:
            self.json = {"type": "integer", "min": given.start, "max": given.stop - 1}
        elif isinstance(given, Reals):
            self.json = {"type": "real", "min": float(given.min), "max": float(given.max)}
        elif isinstance(given, Vectors):
            self.json = {
                "type": "vector",
                "min": [*map(float, given.min)],
                "max": [*map(float, given.max)],
            }
        elif isinstance(given, Mapping):
            self.json = dict(given)
        elif isinstance(given, Iterable):
            symbols = sorted(given, key=str) if isinstance(given, set | frozenset) else list(given)
            self.objects = {str(symbol): symbol for symbol in symbols}
            self.json = {"type": "finite", "symbols": [str(symbol) for symbol in symbols]}
        else:
            raise TypeError(
                f"{given!r} is no alphabet: give str, int, a range, a list, Reals or Vectors"
            )

    def read(self, word: Json) -> Any:
        """A fresh copy, so that a function may change it."""
        if isinstance(word, str):
            return word
        return [self.read(x) if isinstance(x, list) else self.objects.get(x, x) for x in word]

    def write(self, word: Any) -> Json:
        return write_word(self.json, word)


def write_word(alphabet: Json, word: Any) -> Json:
    match alphabet["type"]:
        case "text":
            return word
        case "finite":
            return [str(symbol) for symbol in word]
        case "word":
            return [write_word(alphabet["of"], symbol) for symbol in word]
        case "vector":
            return [[float(x) for x in symbol] for symbol in word]
        case "real":
            return [float(x) for x in word]
    return [int(x) if isinstance(x, numbers.Integral) else x for x in word]


def write_value(value: Any, kind: str, is_real: bool) -> Json:
    """Raises TypeError or ValueError for what is no value of this kind of model."""
    if kind == "dfa":
        if value not in (True, False):
            raise TypeError(f"a DFA's value is True or False, not {value!r}")
        return bool(value)
    if kind != "swfa":
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise TypeError(f"the value must be a list of outputs, not {value!r}")
        return [str(output) for output in value]
    if value is None and is_real:
        return "unknown"
    if not isinstance(value, numbers.Real | Decimal):
        raise TypeError(f"the value must be a number, not {value!r}")
    if isinstance(value, numbers.Rational) and not is_real:
        # Unlike str, Decimal takes an integer of any length.
        return f"{Decimal(int(value.numerator))}/{Decimal(int(value.denominator))}"
    if not (
        number := Decimal(value if isinstance(value, Decimal) else repr(float(value)))
    ).is_finite():
        raise ValueError(f"the value must be finite, not {value!r}")
    return float(number) if is_real else str(number)


def read_value(value: Json, weights: str | None) -> Any:
    if not isinstance(value, str):
        return value
    if value == "inf":
        return float("inf")
    number = Fraction(*(int(Decimal(part)) for part in value.split("/")))
    return int(number) if weights in ("modular", "natural") else number
