"""A model that the service has stored."""

import os
from collections.abc import Iterable
from json import loads as json_loads
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from .alphabets import Alphabet, read_value
from .errors import Refused
from .service import Json, Service, connect


class Model:
    """Call it with a word to get that word's value. The service computes it."""

    def __init__(
        self, service: Service, path: str, json: Json, alphabet: Alphabet | None = None
    ) -> None:
        self.service, self._path = service, path
        self.id: str = json["id"]
        self.json: Json = json["model"]
        self.kind: str = json["kind"]
        self.states: int = json["states"]
        self.evidence: Json = json["evidence"]
        self.alphabet = alphabet or Alphabet(self.json["alphabet"])

    @classmethod
    def stored(cls, service: Service, id: str, alphabet: Alphabet | None = None) -> "Model":
        path = f"models/{quote(id, safe='')}"
        return cls(service, path, service.call(path), alphabet)

    def __call__(self, word: Any) -> Any:
        """A Fraction, an int if modular, a float if real, a bool for a DFA, or a list of outputs."""
        return self.values([word])[0]

    def values(self, words: Iterable[Any]) -> list[Any]:
        """The values of many words, in one request."""
        reply = self.service.call(
            f"{self._path}/evaluate", {"words": [self.alphabet.write(word) for word in words]}
        )
        weights = self.json.get("weights", {}).get("type")
        return [read_value(value, weights) for value in reply["values"]]

    def difference(self, other: "Model | Json") -> Any:
        """A shortest word on which the two differ, or None. `other` may be a model's JSON."""
        hypothesis = other.json if isinstance(other, Model) else other
        reply = self.service.call(f"{self._path}/equivalence", {"hypothesis": hypothesis})
        return None if reply["equivalent"] else self.alphabet.read(reply["counterexample"])

    def export(self, format: str, **options: str | int) -> str:
        """As "json", "text", "expression", "regex", "dot", "svg" or "att"."""
        return self.service.text(f"{self._path}/export?{urlencode({'format': format, **options})}")

    @property
    def url(self) -> str:
        """Where the service's page shows it."""
        return f"{self.service.url}/#/models/{self.id}"

    def __repr__(self) -> str:
        return f"<swfa.Model {self.id}: {self.kind} of {self.states} states, {self.evidence['verification']}>"

    def __str__(self) -> str:
        return f"{self.export('text')}\n{self.evidence['summary']}"

    def _repr_svg_(self) -> str | None:
        try:
            return self.export("svg", rounded="true", hide="sink" if self.kind == "dfa" else "")
        except Refused:
            # It is too large to draw, and a notebook then shows its repr.
            return None


def load(
    source: str | os.PathLike[str] | Json,
    *,
    server: str | Service | None = None,
    token: str | None = None,
) -> Model:
    """A stored model by its id; or, stored now, a model's JSON or a file of JSON or DOT."""
    service = connect(server, token)
    if isinstance(source, dict):
        body: Json = {"model": source}
    elif isinstance(source, str) and source.isalnum() and not Path(source).exists():
        return Model.stored(service, source)
    elif (text := Path(source).read_text(encoding="utf-8-sig")).lstrip().startswith("{"):
        body = {"model": json_loads(text)}
    else:
        body = {"dot": text}
    stored = service.call("models", body)
    return Model(service, f"models/{stored['id']}", stored)
